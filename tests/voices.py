"""A synthetic voice, near enough to speech for a voice activity model."""

from tailslate_models.checking.voice import vowels

__all__ = ["vowels"]
