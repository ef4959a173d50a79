"""`tailslate up`: the API, with workers and Triton replicas as its child processes."""
