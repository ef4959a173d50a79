"""A simulation of the scaler beside its rivals: `python -m benchmarks.scaling`."""
