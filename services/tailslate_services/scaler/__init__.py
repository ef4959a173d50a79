"""Sizes the pool of CPU workers and the pool of Triton replicas."""
