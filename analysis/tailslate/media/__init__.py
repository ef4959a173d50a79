"""From bytes to batches of frames. PyAV is used here and nowhere else."""
