"""For players: what is said, as SubRip or WebVTT subtitles."""

import html
import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from tailslate.result import Result
from tailslate.sound.lines import LINE_COLUMNS, LINES, break_costs, columns, is_attached
from tailslate.timecode import clock

# The types that are subtitles, each with the attribute that has its words.
_TEXT_ATTRIBUTES = {"speech": "text"}

# A shorter subtitle stays on for this long, if the next one leaves room.
_SHORTEST_MS = 1000
# A long text is divided evenly, looking this far ahead: four full subtitles.
_LOOKAHEAD_COLUMNS = 4 * LINES * LINE_COLUMNS

# SubRip has no escapes. A word joiner, which is invisible, keeps text from being taken for markup.
_SRT_MARKUP = re.compile(r"<|\{|\\(?=[Nnh])|--(?=>)")
# These are dropped. A NUL would end the file for FFmpeg.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")


class _Cue(NamedTuple):
    start_ms: int
    end_ms: int
    text: str


def srt(result: Result, name: str) -> str:
    def as_text(text: str) -> str:
        return _SRT_MARKUP.sub("\\g<0>\u2060", text)

    return "".join(
        f"{number}\n{_times(cue).replace('.', ',')}\n{as_text(cue.text)}\n\n"
        for number, cue in enumerate(_cues(result), 1)
    )


def webvtt(result: Result, name: str) -> str:
    return "WEBVTT\n" + "".join(
        f"\n{_times(cue)}\n{html.escape(cue.text, quote=False)}\n" for cue in _cues(result)
    )


def _times(cue: _Cue) -> str:
    return f"{clock(cue.start_ms):0>12} --> {clock(cue.end_ms):0>12}"


def _cues(result: Result) -> Iterator[_Cue]:
    cues: list[_Cue] = []
    for marker in result.markers:
        if text := marker.attributes.get(_TEXT_ATTRIBUTES.get(marker.type, "")):
            cues += _divided(str(text), round(marker.start_s * 1000), round(marker.end_s * 1000))
    cues.sort(key=lambda cue: cue.start_ms)
    limits = [*(cue.start_ms for cue in cues[1:]), round(result.video.duration_s * 1000)]
    for cue, limit_ms in zip(cues, limits, strict=False):
        yield cue._replace(end_ms=max(cue.end_ms, min(cue.start_ms + _SHORTEST_MS, limit_ms)))


def _divided(text: str, start_ms: int, end_ms: int) -> Iterator[_Cue]:
    """Text that is too long for one cue gets several, which share its time by their lengths."""
    words = _words(" ".join(_CONTROLS.sub("", text).split()))
    edges, first = _edges(words), 0

    def time_ms(word: int) -> int:
        return start_ms + (end_ms - start_ms) * (word + edges[word]) // (len(words) + edges[-1])

    while first < len(words):
        ahead = words[first : bisect_left(edges, edges[first] + _LOOKAHEAD_COLUMNS)]
        end = first + _first_cue(ahead)
        begins_ms = time_ms(first)
        yield _Cue(begins_ms, max(time_ms(end), begins_ms + 1), _wrapped(words[first:end]) or "")
        first = end


def _first_cue(words: list[str]) -> int:
    """How many of the words go into the next cue."""
    if _wrapped(words):
        return len(words)
    parts = max(2, math.ceil(_width(words) / (LINES * LINE_COLUMNS)))
    costs = break_costs(words, parts)
    possible = sorted(range(1, min(len(words), LINES * LINE_COLUMNS + 1)), key=costs.__getitem__)
    return next(count for count in possible if _wrapped(words[:count]))


def _wrapped(words: list[str]) -> str | None:
    """The words on one line or two, or None if they do not fit."""
    if _width(words) > LINES * LINE_COLUMNS + 1:
        return None
    costs, edges = break_costs(words), _edges(words)

    def fits(start: int, end: int) -> bool:
        return edges[end] - edges[start] - words[start].startswith(" ") <= LINE_COLUMNS

    fitting = [n for n in costs if fits(0, n) and fits(n, len(words))]
    # In dialogue, a dash starts each speaker's line.
    turns = [n for n in fitting if words[0].startswith("-") and words[n].startswith(" -")]
    if not turns and _width(words) <= LINE_COLUMNS:
        return _joined(words)
    at = min(turns or fitting, key=costs.__getitem__, default=None)
    return None if at is None else f"{_joined(words[:at])}\n{_joined(words[at:])}"


def _words(text: str) -> list[str]:
    """The pieces between which a line may break, each with the space before it, if it has one."""
    words: list[str] = []
    for word in re.findall(r" ?(?:- )?[^ ]+", text):
        is_too_long = columns(word.strip()) > LINE_COLUMNS
        words.append(word[0])
        width = columns(word[0].strip())
        for character in word[1:]:
            before = words[-1][-1]
            is_unspaced = is_too_long or _is_ideographic(before) or _is_ideographic(character)
            opens = before == " " or unicodedata.category(before) in {"Ps", "Pi"}
            closes = unicodedata.category(character) in {"Pe", "Pf", "Po", "Lm", "Mc", "Zs"}
            may_break = is_unspaced and not (opens or closes or is_attached(character))
            width += columns(character)
            if may_break or width > LINE_COLUMNS:
                words.append("")
                width = columns(character.strip())
            words[-1] += character
    return words


def _is_ideographic(character: str) -> bool:
    """Chinese and Japanese break between any two characters. Korean is as wide, but has spaces."""
    return columns(character) == 2 and "HANGUL" not in unicodedata.name(character, "")


def _edges(words: list[str]) -> list[int]:
    """The column at which each word starts, with its space, and at which the last ends."""
    return [0, *accumulate(map(columns, words))]


def _joined(words: list[str]) -> str:
    return "".join(words).strip()


def _width(words: list[str]) -> int:
    return columns(_joined(words))
