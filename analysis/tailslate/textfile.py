"""Reads the text files that users write, in whichever encoding their editor saved them."""

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from bs4 import UnicodeDammit


def decode(data: bytes) -> str:
    """By the byte-order mark if there is one, else as UTF-8, else as Windows-1252."""
    if data in (b"", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE):
        return ""  # UnicodeDammit takes an empty text for a failure, and logs a warning.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
