"""The built-in models: their catalog, their graphs and their cache."""
