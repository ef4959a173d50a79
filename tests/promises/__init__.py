"""What a release promises to keep working. `python -m tests.promises` records what is new."""
