"""Evidence from the sound track that several pipelines use."""
