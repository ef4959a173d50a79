"""A user's video library: finding its videos, and writing a sidecar file beside each."""
