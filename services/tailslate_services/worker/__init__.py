"""A worker takes one task at a time from the queue. Its child process, the runner, does it."""
