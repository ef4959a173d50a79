"""From the notes to the parts of a video."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from tailslate import Span, Video
from tailslate.lettering.wording import Wording, wording
from tailslate.pipelines.cues.frames import READ_EVERY_S, Kind, Note

# What slates say, and titles do not. Each alternative is one sign.
_SLATE_SIGNS = re.compile(
    r"\b(title|series|episode|programme|program|client|agency|advertiser|product|version|reel"
    r"|date|duration|length|trt|running time|audio|stereo|mono|format|aspect|frame rate|fps"
    r"|isci|ad-?id|clock|textless|(\d\d[:;]){3}\d\d|23\.976?|23\.98|29\.97|59\.94|16[:x]9"
    r"|1080[pi]|720p|2160p)\b",
    re.IGNORECASE,
)
# A slate has this many different signs. After bars, any lettering with one of them is a slate.
_SLATE_SIGNS_NEEDED = 3
_LONGEST_SLATE_S = 60

# Picture for less than this, at the programme's edge, is a sync flash or a glitch.
_SHORTEST_PICTURE_S = 0.5

# Opening credits come a card at a time, with scenes between that last up to this long.
_CARD_GAP_S = 12
# One role on a sign or a caption is no title sequence: that has this many different credits.
_FEWEST_CREDITS = 4
# Credits that begin later than this share of the programme are closing ones.
_OPENING_SHARE = 0.4


class Part(NamedTuple):
    type: str
    span: Span


def parts(video: Video, notes: Mapping[int, Note]) -> list[Part]:
    """The video, tiled by black, bars, slates and picture."""
    found: list[Part] = []
    for span, kind, lines in _pieces(video, notes):
        type_: str = kind
        shown = [part.type for part in found if _is_shown(video, part)]
        # A slate comes before the programme, or after the bars that part two programmes.
        if kind == Kind.PICTURE and shown[-1:] != [Kind.PICTURE]:
            signs = {sign[1].casefold() for line in lines for sign in _SLATE_SIGNS.finditer(line)}
            needed = 1 if shown[-1:] == [Kind.BARS] else _SLATE_SIGNS_NEEDED
            if len(signs) >= needed and span.length <= video.ticks(_LONGEST_SLATE_S):
                type_ = "slate"
        if found and found[-1].type == type_:
            span = Span(found.pop().span.start, span.end)
        found.append(Part(type_, span))
    return found


def content(video: Video, tiles: Iterable[Part]) -> Iterator[Span]:
    """What lies between bars and slates, less the black at its ends."""
    for technical, run in groupby(tiles, lambda part: part.type in {Kind.BARS, "slate"}):
        if not technical and (shown := [part for part in run if _is_shown(video, part)]):
            yield Span(shown[0].span.start, shown[-1].span.end)


def opening_credits(video: Video, notes: Mapping[int, Note], programme: Span) -> Span | None:
    """The first run of cards with roles and names, if it is early in the programme."""
    cards = [
        (time, note.lines)
        for time, note in notes.items()
        if programme.start <= time < programme.end and _is_card(note.lines)
    ]
    step = video.ticks(READ_EVERY_S)
    for run in _runs(cards, video.ticks(_CARD_GAP_S)):
        if run[0][0] - programme.start > _OPENING_SHARE * programme.length:
            break
        worded = {(wording(line), line.casefold()) for _, lines in run for line in lines}
        roles = sum(kind == Wording.ROLE for kind, _ in worded)
        names = sum(kind == Wording.NAME for kind, _ in worded)
        if roles and roles + names >= _FEWEST_CREDITS:
            # The lettering came and went somewhere between two readings.
            span = Span(run[0][0] - step // 2, run[-1][0] + step // 2)
            return span.clip(programme)
    return None


def _pieces(video: Video, notes: Mapping[int, Note]) -> Iterator[tuple[Span, Kind, list[str]]]:
    """The stretches of one kind with no cut in them, and what was read in each."""
    pieces: list[tuple[int, Kind, list[str]]] = []
    for time, note in notes.items():
        if not pieces or note.cut or note.kind != pieces[-1][1]:
            pieces.append((time if pieces else video.span.start, note.kind, []))
        pieces[-1][2].extend(note.lines)
    edges = pairwise([*(start for start, _, _ in pieces), video.span.end])
    for ends, (_, kind, lines) in zip(edges, pieces, strict=True):
        yield Span(*ends), kind, lines


def _is_shown(video: Video, part: Part) -> bool:
    shortest = min(video.ticks(_SHORTEST_PICTURE_S), video.span.length)
    return part.type != Kind.BLACK and part.span.length >= shortest


def _is_card(lines: Sequence[str]) -> bool:
    kinds = [wording(line) for line in lines]
    credits = kinds.count(Wording.ROLE) + kinds.count(Wording.NAME)
    return credits > 0 and credits >= kinds.count(Wording.SENTENCE) + kinds.count(Wording.PHRASE)


def _runs(
    cards: Iterable[tuple[int, Sequence[str]]], gap: int
) -> list[list[tuple[int, Sequence[str]]]]:
    runs: list[list[tuple[int, Sequence[str]]]] = []
    for card in cards:
        if not runs or card[0] - runs[-1][-1][0] > gap:
            runs.append([])
        runs[-1].append(card)
    return runs
