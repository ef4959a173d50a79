"""Embeddings of text, to compare with those that the model `siglip` gives for frames."""

from tailslate_models.builtin.siglip import embed_texts

__all__ = ["embed_texts"]
