"""Downloading pinned files from the model hub or the package index."""
