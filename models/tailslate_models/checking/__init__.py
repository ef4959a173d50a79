"""Running a model on sample inputs, and comparing its answers with another's."""
