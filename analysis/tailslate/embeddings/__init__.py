"""SigLIP embeddings of a video's frames, which `index`, `labels` and the search share."""
