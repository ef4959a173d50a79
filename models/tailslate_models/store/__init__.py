"""The user's own models and versions. Unlike the cache, they cannot be fetched again."""
