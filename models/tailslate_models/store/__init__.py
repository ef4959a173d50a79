"""The model store: the user's own models, which, unlike the cache, cannot be downloaded again."""
