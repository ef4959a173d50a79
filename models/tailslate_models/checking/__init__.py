"""Running a model on sample inputs, and comparing its outputs with another model's."""
