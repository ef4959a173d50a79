"""What indexing costs, and how quick and complete searches are."""
