"""For players: a video's chapters, as WebVTT or FFmetadata.

Players skip a chapter whose title has a word such as "credits", "opening" or "extra", so only
what may be skipped automatically should get such a title from us.
"""

import html
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tailslate.engine.registry import type_of
from tailslate.exports.markers import tiles, without_replaced
from tailslate.markers import can_be_final
from tailslate.result import Result
from tailslate.timecode import clock

# These types are chapters, with these titles. So is any type that declares `skip`, with its own.
_TITLES = {
    "color_bars": "Color bars",
    "slate": "Slate",
    "opening_credits": "Main titles",
    "extra_scene": "Bonus scene",
}
_PRECEDENCE: dict[str | None, int] = {"automatic": 1, "never": 2}

# A file's own chapter is rarely on the very frame of our marker. It moves by up to this, so that no
# sliver of a chapter is left between the two.
_SLIVER_MS = 1000


class Chapter(NamedTuple):
    start_ms: int
    end_ms: int
    title: str
    skipped: bool = False
    type: str | None = None
    """That of the marker which it stands for."""


def webvtt(result: Result, name: str) -> str:
    return "WEBVTT\n" + "".join(
        f"\n{number}\n{clock(each.start_ms):0>12} --> {clock(each.end_ms):0>12}\n"
        f"{html.escape(' '.join(each.title.split()), quote=False)}\n"
        for number, each in enumerate(chapters(result), 1)
    )


def ffmetadata(result: Result, name: str) -> str:
    def escaped(title: str) -> str:
        # FFmpeg joins a line that ends in a backslash to the next, even if that is escaped.
        return re.sub(r"[=;#\\\r\n]", r"\\\g<0>", title) + " " * title.endswith("\\")

    return ";FFMETADATA1\n" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={each.start_ms}\nEND={each.end_ms}\n"
        f"title={escaped(each.title)}\n"
        for each in chapters(result)
    )


def chapters(result: Result) -> list[Chapter]:
    """Chapters with no gap or overlap: the file's own or else the shots, under the named parts."""
    parts = _laid_over([], result)
    if not result.chapters:
        return _laid_over(_shots(result), result)
    own = _own_chapters(result, parts)
    found = _laid_over(own, result)
    for hidden in own:
        if not any(not each.type and _overlap(each, hidden) for each in found):
            found = [piece for each in found for piece in _with_title_of(hidden, each)]
    return found


def skipped_parts(result: Result) -> list[Chapter]:
    return [part for part in _laid_over([], result) if part.skipped]


def _shots(result: Result) -> list[Chapter]:
    shots = tiles(result)
    edges = pairwise([0, *(shot.start_s for shot in shots[1:]), result.video.duration_s])
    found = []
    for number, (start_s, end_s) in enumerate(edges, 1):
        heading = f"{type_of(shots[0]).title} {number}" if len(shots) > 1 else "Content"
        found.append(Chapter(_ms(start_s), _ms(end_s), heading))
    return found


def _own_chapters(result: Result, parts: list[Chapter]) -> list[Chapter]:
    """Each runs up to the next, as players take it."""
    edges = [0, *(edge for part in parts for edge in (part.start_ms, part.end_ms))]
    starts, end_ms = [_ms(each.start_s) for each in result.chapters], _ms(result.video.duration_s)
    titles: dict[int, str] = {}
    for number, (start_ms, chapter) in enumerate(zip(starts, result.chapters, strict=True), 1):
        edge = _nearest(edges, start_ms)
        is_near = abs(edge - start_ms) <= _SLIVER_MS and edge < end_ms
        moves = is_near and _nearest(starts, edge) == start_ms
        titles.setdefault(edge if moves else start_ms, chapter.title.strip() or f"Chapter {number}")
    titles.setdefault(0, "Content")
    spans = pairwise([*sorted(titles), end_ms])
    return [Chapter(start, end, titles[start]) for start, end in spans if start < end]


def _nearest(times_ms: list[int], to_ms: int) -> int:
    return min(times_ms, key=lambda time_ms: abs(time_ms - to_ms))


def _with_title_of(hidden: Chapter, part: Chapter) -> Iterator[Chapter]:
    """Where a part covers all of one of the file's own chapters, that keeps its start and title."""
    if not part.start_ms <= hidden.start_ms < part.end_ms:
        yield part
        return
    if part.start_ms < hidden.start_ms:
        yield part._replace(end_ms=hidden.start_ms)
    ours = part.title.partition(" (")[0]  # Our titles have no brackets.
    repeats = hidden.title.partition(" (")[0].casefold() == ours.casefold()
    title = hidden.title if repeats else f"{ours} ({hidden.title})"
    yield part._replace(start_ms=hidden.start_ms, title=title)


def _overlap(one: Chapter, other: Chapter) -> bool:
    return one.start_ms < other.end_ms and other.start_ms < one.end_ms


def _laid_over(found: list[Chapter], result: Result) -> list[Chapter]:
    for part in _named_parts(without_replaced(result)):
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
            yield Chapter(_ms(black.start_s), _ms(black.end_s), "Black", type=black.type)
    credits = [m for m in markers if can_be_final(type_of(m))]
    for marker in sorted(markers, key=lambda m: _PRECEDENCE.get(type_of(m).skip, 0)):
        kind, start_s, end_s = type_of(marker), marker.start_s, marker.end_s
        if can_be_final(kind) and marker.attributes.get("final") is True:
            end_s = duration_s
        elif kind.closing and kind.skip == "never":  # It takes in the pauses on either side.
            around = credits + [m for m in markers if marker.type in type_of(m).replaces]
            earlier = [block.end_s for block in around if block.start_s < start_s]
            later = [block.start_s for block in around if block.end_s > end_s]
            start_s = min(start_s, max(earlier, default=duration_s))
            end_s = max(end_s, min(later, default=duration_s))
        if title := _TITLES.get(marker.type, kind.skip and kind.title):
            yield Chapter(_ms(start_s), _ms(end_s), title, kind.skip == "automatic", marker.type)


def _ms(seconds: float) -> int:
    return round(seconds * 1000)
