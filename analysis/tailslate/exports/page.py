"""A self-contained HTML page: the timeline, the skips' boundaries, and the markers."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from html import escape
from importlib.resources import files
from itertools import islice
from typing import NamedTuple

from tailslate.engine.registry import type_of
from tailslate.exports.markers import without_replaced, words
from tailslate.result import Marker, Result
from tailslate.timecode import clock

STILL_SIZE = 480

# Each boundary costs two decoded frames. A film has only a few, so more are probably a mistake.
_MAX_BOUNDARIES = 24
_RULER_STEPS = 4
_CSP = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class _Boundary(NamedTuple):
    title: str
    timecode: str
    before_s: float | None
    after_s: float | None
    """The times of the frames on either side. One is None at the video's start or end."""


def still_times(result: Result) -> list[float]:
    """The times of the frames that the page shows."""
    sides = {at_s for each in _boundaries(result) for at_s in (each.before_s, each.after_s)}
    return sorted(at_s for at_s in sides if at_s is not None)


def render(result: Result, name: str, stills: Mapping[float, bytes] | None = None) -> str:
    """`stills` has a JPEG for each of the `still_times` whose frame could be decoded."""
    result, video = without_replaced(result), result.video
    rate = f"{float(Fraction(video.frame_rate)):.5g} fps"
    facts = [_short_clock(video.duration_s), f"{video.width} &times; {video.height}", rate]
    pipelines = sorted({marker.pipeline for marker in result.markers} | result.curves.keys())
    found = {each: [m for m in result.markers if m.pipeline == each] for each in pipelines}
    ticks = (_short_clock(video.duration_s * n / _RULER_STEPS) for n in range(_RULER_STEPS + 1))
    pairs = "".join(_frame_pair(boundary, stills or {}) for boundary in _boundaries(result))
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_CSP}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(name)}</title>",
        f"<style>{files(__package__).joinpath('page.css').read_text('utf-8')}</style>",
        f"<h1>{escape(name)}</h1><p>{' · '.join([*facts, escape(video.codec)])}</p>",
        *(f'<p class="warning">{escape(warning)}</p>' for warning in result.warnings),
        '<h2>Timeline</h2><section class="timeline">',
        *(line for each in pipelines for line in _lane(result, each, found[each])),
        f'<i></i><div class="ticks">{"".join(f"<span>{t}</span>" for t in ticks)}</div></section>',
        f'<h2>Boundaries</h2><div class="pairs">{pairs}</div>' if pairs else "",
        "<h2>Markers</h2>" if result.markers else "<p>Nothing was found.</p>",
        *(_table(each, markers) for each, markers in found.items() if markers),
        "<footer>Made by Tailslate</footer></html>\n",
    ]
    return "\n".join(lines)


def _boundaries(result: Result) -> Iterator[_Boundary]:
    frame_s = float(1 / Fraction(result.video.frame_rate))
    every = (
        _Boundary(
            title=f"{type_of(marker).title}: {edge}",
            timecode=timecode,
            before_s=round(at_s - frame_s, 3) if at_s > frame_s / 2 else None,
            after_s=at_s if at_s < result.video.duration_s - frame_s / 2 else None,
        )
        for marker in without_replaced(result).markers
        if type_of(marker).skip
        for edge, at_s, timecode in (
            ("start", marker.start_s, marker.start_timecode),
            ("end", marker.end_s, marker.end_timecode),
        )
    )
    return islice(every, _MAX_BOUNDARIES)


def _lane(result: Result, pipeline: str, markers: Sequence[Marker]) -> Iterator[str]:
    def percent(seconds: float) -> str:
        return f"{100 * seconds / max(result.video.duration_s, 0.001):.3f}"

    yield f'<b>{escape(pipeline)}</b><div class="lane">'
    for marker in sorted(markers, key=lambda m: m.start_s - m.end_s):  # Short ones lie on top.
        place = f"left:{percent(marker.start_s)}%;width:{percent(marker.end_s - marker.start_s)}%"
        style = f"{place};background:{type_of(marker).color}"
        hint = f"{words(marker) or type_of(marker).title}, {marker.start_timecode}"
        yield f'<i data-type="{escape(marker.type)}" style="{style}" title="{escape(hint)}"></i>'
    yield "</div>"
    if curve := result.curves.get(pipeline):
        points = " ".join(f"{percent(at_s)},{1 - score:.2f}" for at_s, score in curve)
        yield '<b>score</b><svg viewBox="0 -0.05 100 1.1" preserveAspectRatio="none">'
        yield f'<polyline points="{points}"/></svg>'


def _frame_pair(boundary: _Boundary, stills: Mapping[float, bytes]) -> str:
    def side(at_s: float | None, where: str, edge: str) -> str:
        if at_s is None or at_s not in stills:
            return f"<span>{f'The video {edge}' if at_s is None else 'No frame'}</span>"
        data = b64encode(stills[at_s]).decode()
        return f'<img alt="The frame {where}" src="data:image/jpeg;base64,{data}">'

    return (
        f"<figure><figcaption>{boundary.title}<time>{boundary.timecode}</time></figcaption>"
        f"{side(boundary.before_s, 'before', 'begins')}{side(boundary.after_s, 'after', 'ends')}"
        "</figure>"
    )


def _table(pipeline: str, markers: Sequence[Marker]) -> str:
    rows = "\n".join(
        f"<tr><td>{escape(words(m) or type_of(m).title)}<td>{m.start_timecode}<td>{m.end_timecode}"
        f"<td>{'corrected' if m.attributes.get('corrected') else f'{m.confidence:.0%}'}"
        for m in markers
    )
    return (
        f"<details{' open' * any(type_of(m).skip for m in markers)}>"
        f"<summary>{escape(pipeline)} ({len(markers)})</summary>"
        f"<table><tr><th>Marker<th>Start<th>End<th>Confidence\n{rows}</table></details>"
    )


def _short_clock(seconds: float) -> str:
    """Whole seconds, as `H:MM:SS` or, within the first hour, `M:SS`."""
    return clock(1000 * round(seconds)).removesuffix(".000").removeprefix("0:").removeprefix("0")
