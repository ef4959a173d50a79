"""A worker: takes one task at a time from the queue, and has its runner process do it."""
