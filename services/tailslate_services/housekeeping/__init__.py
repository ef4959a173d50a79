"""Background work of the API: relaying events, recovering tasks and deleting what has expired."""
