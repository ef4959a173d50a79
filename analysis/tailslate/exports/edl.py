"""Edit decision lists, which tell a player what to skip. Kodi and Jellyfin each have a dialect."""

import re

from tailslate.exports.chapters import skipped_parts
from tailslate.result import Result

# Kodi's action 3, "commercial break", skips once and lets the viewer go back. Action 0 would not.
_SKIP_ONCE = 3

# Jellyfin takes action 3 for an advert. With action 0, it reads the kind of segment from the label.
_SEGMENTS = {"intro": "Intro", "recap": "Recap", "preview": "Preview", "end_credits": "Outro"}


def kodi(result: Result, name: str) -> str:
    joined: list[tuple[int, int]] = []
    for part in skipped_parts(result):
        touches = joined and joined[-1][1] == part.start_ms  # Kodi drops a line that does.
        joined.append((joined.pop()[0] if touches else part.start_ms, part.end_ms))
    return "".join(_line(start_ms, end_ms, _SKIP_ONCE) for start_ms, end_ms in joined)


def jellyfin(result: Result, name: str) -> str:
    return "".join(
        _line(part.start_ms, part.end_ms, f"0 {label}" if label else _SKIP_ONCE)
        for part in skipped_parts(result)
        for label in [_SEGMENTS.get(part.type or "")]
    )


def dialect_of(document: bytes) -> str | None:
    """The name of the format that an EDL seems to be in. None for any other text, or none."""
    if not (first := re.match(rb"\s*[\d.]+\s+[\d.]+\s+\d( +\w)?", document)):
        return None
    return "jellyfin-edl" if first[1] else "edl"


def _line(start_ms: int, end_ms: int, action: object) -> str:
    return f"{start_ms / 1000:.3f} {end_ms / 1000:.3f} {action}\n"
