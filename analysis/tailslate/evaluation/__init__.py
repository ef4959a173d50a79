"""Scoring results against truth files."""
