"""For players: a video's chapters as WebVTT or FFmetadata, and those to skip as a Kodi EDL.

Players skip a chapter whose title has a word such as "credits", "opening" or "ending", so only
what may be skipped automatically should have such a title. No title holds text from the video.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tailslate.engine.registry import type_of
from tailslate.exports.markers import tiles
from tailslate.markers import can_be_final
from tailslate.result import Result
from tailslate.timecode import clock

# These types are chapters, with these titles. So is any type that declares `skip`, with its own.
_TITLES = {"color_bars": "Color bars", "slate": "Slate", "opening_credits": "Main titles"}
_PRECEDENCE: dict[str | None, int] = {"automatic": 1, "never": 2}

# Kodi's action 3, "commercial break", skips once and lets the viewer go back. Action 0 would not.
_SKIP_ONCE = 3


class Chapter(NamedTuple):
    start_ms: int
    end_ms: int
    title: str
    skipped: bool = False


def webvtt(result: Result, name: str) -> str:
    return "WEBVTT\n" + "".join(
        f"\n{number}\n{clock(start):0>12} --> {clock(end):0>12}\n{title}\n"
        for number, (start, end, title, _) in enumerate(chapters(result), 1)
    )


def ffmetadata(result: Result, name: str) -> str:
    return ";FFMETADATA1\n" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={title}\n"
        for start, end, title, _ in chapters(result)
    )


def kodi_edl(result: Result, name: str) -> str:
    return "".join(
        f"{start / 1000:.3f} {end / 1000:.3f} {_SKIP_ONCE}\n"
        for start, end, _, skipped in chapters(result)
        if skipped
    )


def chapters(result: Result) -> list[Chapter]:
    """Chapters with no gap or overlap: the shots, if any, with the named parts laid over them."""
    shots = tiles(result)
    edges = pairwise([0, *(shot.start_s for shot in shots[1:]), result.video.duration_s])
    found = []
    for number, (start_s, end_s) in enumerate(edges, 1):
        heading = f"{type_of(shots[0]).title} {number}" if len(shots) > 1 else "Content"
        found.append(Chapter(_ms(start_s), _ms(end_s), heading))
    for part in _named_parts(result):
        before = [each._replace(end_ms=min(each.end_ms, part.start_ms)) for each in found]
        after = [each._replace(start_ms=max(each.start_ms, part.end_ms)) for each in found]
        found = [each for each in (*before, part, *after) if each.start_ms < each.end_ms]
    return found


def _named_parts(result: Result) -> Iterator[Chapter]:
    """Where two overlap, the one yielded later wins. So what must never be skipped comes last."""
    markers, duration_s = result.markers, result.video.duration_s
    content = [marker for marker in markers if marker.type == "content"]
    for black in (marker for marker in markers if marker.type == "black"):
        is_fade = any(c.start_s < black.start_s < black.end_s < c.end_s for c in content)
        if content and not is_fade:
            yield Chapter(_ms(black.start_s), _ms(black.end_s), "Black")
    credits = [m for m in markers if can_be_final(type_of(m))]
    for marker in sorted(markers, key=lambda m: _PRECEDENCE.get(type_of(m).skip, 0)):
        kind, start_s, end_s = type_of(marker), marker.start_s, marker.end_s
        if can_be_final(kind) and marker.attributes.get("final") is True:
            end_s = duration_s
        elif kind.closing and kind.skip == "never":  # It takes in the pauses on either side.
            earlier = [block.end_s for block in credits if block.start_s < start_s]
            later = [block.start_s for block in credits if block.end_s > end_s]
            start_s = min(start_s, max(earlier, default=duration_s))
            end_s = max(end_s, min(later, default=duration_s))
        if title := _TITLES.get(marker.type, kind.skip and kind.title):
            yield Chapter(_ms(start_s), _ms(end_s), title, skipped=kind.skip == "automatic")


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
