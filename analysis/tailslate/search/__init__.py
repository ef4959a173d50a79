"""The parts of a search that need no database: terms, passages, vectors and ranking."""
