"""Embeddings of text, to compare with those that `visual_recognition` gives for frames."""

from tailslate_models.builtin.siglip import embed_texts

__all__ = ["embed_texts"]
