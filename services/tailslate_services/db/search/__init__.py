"""What the database keeps for searching: passages of text, and embeddings of frames."""
