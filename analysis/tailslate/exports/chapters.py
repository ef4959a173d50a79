"""For players: a video's chapters as WebVTT or FFmetadata, and those to skip as a Kodi EDL.

Players skip a chapter whose title has a word such as "credits", "opening" or "ending". So only end
credits get such a title, and no title holds text from the video, which leaves nothing to escape.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tailslate.result import Marker, Result

_END_CREDITS = "End credits"
_TITLES = {"color_bars": "Color bars", "slate": "Slate", "opening_credits": "Main titles"}

# Kodi's "commercial break" is skipped once, and the viewer can go back. Action 0 cuts it out.
_SKIP_ONCE = 3


class Chapter(NamedTuple):
    start_ms: int
    end_ms: int
    title: str


def webvtt(result: Result, name: str) -> str:
    return "WEBVTT\n" + "".join(
        f"\n{number}\n{_clock(start)} --> {_clock(end)}\n{title}\n"
        for number, (start, end, title) in enumerate(chapters(result), 1)
    )


def ffmetadata(result: Result, name: str) -> str:
    return ";FFMETADATA1\n" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={title}\n"
        for start, end, title in chapters(result)
    )


def kodi_edl(result: Result, name: str) -> str:
    return "".join(
        f"{start / 1000:.3f} {end / 1000:.3f} {_SKIP_ONCE}\n"
        for start, end, title in chapters(result)
        if title == _END_CREDITS
    )


def chapters(result: Result) -> list[Chapter]:
    """Chapters that tile the video: its shots, if any, under its named parts."""
    cuts = [shot.start_s for shot in _of(result, "shot")][1:]
    tiles = [
        Chapter(_ms(start_s), _ms(end_s), f"Shot {number}" if cuts else "Content")
        for number, (start_s, end_s) in enumerate(pairwise([0, *cuts, result.video.duration_s]), 1)
    ]
    for start_s, end_s, title in _parts(result):
        part = Chapter(_ms(start_s), _ms(end_s), title)
        before = [tile._replace(end_ms=min(tile.end_ms, part.start_ms)) for tile in tiles]
        after = [tile._replace(start_ms=max(tile.start_ms, part.end_ms)) for tile in tiles]
        tiles = [tile for tile in (*before, part, *after) if tile.start_ms < tile.end_ms]
    return tiles


def _parts(result: Result) -> Iterator[tuple[float, float, str]]:
    """Where two overlap, the later one here wins. Story comes last."""
    duration_s = result.video.duration_s
    content, credits = _of(result, "content"), _of(result, "end_credits")
    for black in _of(result, "black"):  # A fade inside the programme is no chapter.
        if content and not any(c.start_s < black.start_s < black.end_s < c.end_s for c in content):
            yield black.start_s, black.end_s, "Black"
    for marker in result.markers:
        if marker.type in _TITLES:
            yield marker.start_s, marker.end_s, _TITLES[marker.type]
    for block in credits:
        final = block.attributes.get("final") is True
        yield block.start_s, duration_s if final else block.end_s, _END_CREDITS
    for scene in _of(result, "extra_scene"):  # It takes in the pauses on either side.
        earlier = (block.end_s for block in credits if block.start_s < scene.start_s)
        later = (block.start_s for block in credits if block.end_s > scene.end_s)
        start_s = min(scene.start_s, max(earlier, default=duration_s))
        yield start_s, max(scene.end_s, min(later, default=duration_s)), "Extra scene"


def _of(result: Result, kind: str) -> list[Marker]:
    return [marker for marker in result.markers if marker.type == kind]


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


def _clock(ms: int) -> str:
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
