"""Turns the frames' notes into parts: black, bars, slates, content and opening credits."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tailslate import Span, Video
from tailslate.lettering.wording import Wording, wording
from tailslate.pipelines.cues.frames import FrameKind, FrameNote

Readings = Mapping[int, Sequence[str]]
"""The lines of the frames that were read, by time."""

READ_EVERY_S = 1

# Terms that appear on slates but not in titles.
_SLATE_TERMS = re.compile(
    r"\b(title|series|episode|programme|program|client|agency|advertiser|product|version|reel"
    r"|date|duration|length|trt|running time|audio|stereo|mono|format|aspect|frame rate|fps"
    r"|isci|ad-?id|clock|textless|(\d\d[:;]){3}\d\d|23\.976?|23\.98|29\.97|59\.94|16[:x]9"
    r"|1080[pi]|720p|2160p)\b",
    re.IGNORECASE,
)
# A slate has this many different terms. After bars, one is enough.
_MIN_SLATE_TERMS = 3
_MAX_SLATE_S = 60

# A picture shorter than this at the programme's edge is a sync flash or a glitch.
_MIN_PICTURE_S = 0.5

# Opening credits appear one card (a screen of text) at a time, with gaps of up to this long.
CARD_GAP_S = 12
# A sign or a caption may show one role. Opening credits have at least this many roles and names.
_MIN_CREDITS = 4
# Credits that begin later than this share of the programme are closing ones.
_OPENING_SHARE = 0.4
# The story after opening credits lasts at least this share of their own length. Less than that is
# a logo or a short extra scene after closing ones.
_MIN_STORY_AFTER = 0.5
# A frame with this many lines is a page of text and no story. Subtitles have up to two.
_PAGE_LINES = 3


class Part(NamedTuple):
    type: str
    span: Span


def split_into_parts(
    video: Video, notes: Mapping[int, FrameNote], readings: Readings
) -> list[Part]:
    """The video as consecutive parts of black, bars, slate and picture."""
    found: list[Part] = []
    for span, kind in _pieces(video, notes):
        type_: str = kind
        visible = [part.type for part in found if _is_visible(video, part)]
        # A slate comes before the programme, or after the bars that separate two programmes.
        if kind == FrameKind.PICTURE and visible[-1:] != [FrameKind.PICTURE]:
            lines = (line for t in readings if span.start <= t < span.end for line in readings[t])
            terms = {term[1].casefold() for line in lines for term in _SLATE_TERMS.finditer(line)}
            needed = 1 if visible[-1:] == [FrameKind.BARS] else _MIN_SLATE_TERMS
            if len(terms) >= needed and span.length <= video.ticks(_MAX_SLATE_S):
                type_ = "slate"
        if found and found[-1].type == type_:
            span = Span(found.pop().span.start, span.end)
        found.append(Part(type_, span))
    return found


def content(video: Video, parts: Iterable[Part]) -> Iterator[Span]:
    """Each stretch between bars and slates, without the black at its ends."""
    for technical, run in groupby(parts, lambda part: part.type in {FrameKind.BARS, "slate"}):
        if not technical and (visible := [part for part in run if _is_visible(video, part)]):
            yield Span(visible[0].span.start, visible[-1].span.end)


def opening_credits(video: Video, readings: Readings, programme: Span) -> Span | None:
    """The first run of cards with roles and names, if it is early and the story follows it."""
    cards = [
        (time, lines)
        for time, lines in readings.items()
        if programme.start <= time < programme.end and is_credits_card(lines)
    ]
    runs: list[list[tuple[int, Sequence[str]]]] = []
    for card in cards:
        if not runs or card[0] - runs[-1][-1][0] > video.ticks(CARD_GAP_S):
            runs.append([])
        runs[-1].append(card)
    step = video.ticks(READ_EVERY_S)
    for run in runs:
        if run[0][0] - programme.start > _OPENING_SHARE * programme.length:
            break
        worded = {(wording(line), line.casefold()) for _, lines in run for line in lines}
        roles = sum(kind == Wording.ROLE for kind, _ in worded)
        names = sum(kind == Wording.NAME for kind, _ in worded)
        if roles and roles + names >= _MIN_CREDITS:
            # The text appeared and vanished between two readings, so take the midpoints.
            span = Span(run[0][0] - step // 2, run[-1][0] + step // 2).clip(programme)
            return span if _story_follows(video, readings, span, programme) else None
    return None


def _story_follows(video: Video, readings: Readings, credits: Span, programme: Span) -> bool:
    """Whether more story follows the credits than came before, and enough for them to open."""
    after = Span(credits.end, programme.end)
    pages = sum(
        after.start <= time < after.end and len(lines) >= _PAGE_LINES
        for time, lines in readings.items()
    )
    story = after.length - pages * video.ticks(READ_EVERY_S)
    return story > max(credits.start - programme.start, _MIN_STORY_AFTER * credits.length)


def _pieces(video: Video, notes: Mapping[int, FrameNote]) -> Iterator[tuple[Span, FrameKind]]:
    """The stretches of one kind with no cut in them."""
    pieces: list[tuple[int, FrameKind]] = []
    for time, note in notes.items():
        if not pieces or note.cut or note.kind != pieces[-1][1]:
            pieces.append((time if pieces else video.span.start, note.kind))
    edges = pairwise([*(start for start, _ in pieces), video.span.end])
    for ends, (_, kind) in zip(edges, pieces, strict=True):
        yield Span(*ends), kind


def _is_visible(video: Video, part: Part) -> bool:
    shortest = min(video.ticks(_MIN_PICTURE_S), video.span.length)
    return part.type != FrameKind.BLACK and part.span.length >= shortest


def is_credits_card(lines: Sequence[str]) -> bool:
    kinds = [wording(line) for line in lines]
    credits = kinds.count(Wording.ROLE) + kinds.count(Wording.NAME)
    return credits > 0 and credits >= kinds.count(Wording.SENTENCE) + kinds.count(Wording.PHRASE)
