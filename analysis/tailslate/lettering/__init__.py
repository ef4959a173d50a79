"""Finding, reading and classifying lines of text, for the pipelines that need them."""
