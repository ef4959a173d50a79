"""A job's tasks: their attempts, the backlog, and those that wait for a model."""
