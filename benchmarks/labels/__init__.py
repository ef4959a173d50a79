"""Fits the calibration of `labels`, and scores it on videos that were left out."""
