"""Titles with exact truth, for measuring the detection of end credits."""
