"""The platform under load, on real servers: `python -m benchmarks.load`."""
