"""Benchmarks. Each runs from the root of the repository, with `python -m`."""
