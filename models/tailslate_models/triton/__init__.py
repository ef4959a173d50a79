"""Serving models with Triton: the model repository, and a real server on this machine."""
