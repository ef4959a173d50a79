"""Has Whisper transcribe one chunk, and times its words. Times are in milliseconds."""

import codecs
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from tailslate import Excerpt, Models, Sound, Span, Video
from tailslate.pipelines.speech.chunks import Chunk
from tailslate.pipelines.speech.languages import LANGUAGES, UNSPACED

_INPUT_SAMPLES = 30 * Sound.rate
_SAMPLES_PER_MS = Sound.rate // 1000
# `alignment` has a column for each of these.
_MOMENT_MS = 20


class Word(NamedTuple):
    text: str
    """With its punctuation, and the space before it if it has one."""
    start_ms: int
    end_ms: int
    confidence: float


class Draft(BaseModel, frozen=True):
    """What Whisper made of a chunk."""

    words: list[Word]
    language: str
    language_confidence: float
    """That of the likeliest language, even if another was asked for."""
    no_speech: float
    """Whisper's own probability that nobody is talking."""
    finished: bool
    """False if it ran out of tokens."""


class Request(BaseModel, frozen=True):
    chunk: Chunk
    language: str | None
    """If None, it is detected."""

    def excerpt(self, video: Video) -> Excerpt:
        start = self.chunk[0].start // (1000 * video.time_base)
        end = -(-self.chunk[-1].end // (1000 * video.time_base))
        return Excerpt(span=Span(start, end), purpose=self.model_dump_json())


async def recognise(sound: Sound, request: Request, models: Models) -> Draft:
    offset = round(sound.video.seconds(sound.times[0]) * Sound.rate)
    joined = np.concatenate(
        [
            sound.samples[0, start * _SAMPLES_PER_MS - offset : end * _SAMPLES_PER_MS - offset]
            for start, end in request.chunk
        ]
    )
    asked = LANGUAGES.index(request.language) + 1 if request.language else 0
    answer = await models.infer(
        "speech_recognition",
        samples=np.pad(joined, (0, _INPUT_SAMPLES - len(joined)))[None].astype(np.int32),
        language=np.array([[asked]], np.int32),
    )
    [spellings], [languages] = answer["text"], answer["languages"]
    language = request.language or LANGUAGES[languages.argmax()]
    tokens = list(takewhile(bool, (bytes(row).rstrip(b"\0") for row in spellings)))
    moments = len(joined) // (_MOMENT_MS * _SAMPLES_PER_MS)
    # The row after the last token is the text's end, which takes the silence after it.
    edges = token_edges(answer["alignment"][0, : len(tokens) + 1, :moments])
    edges_ms = _in_video(_MOMENT_MS * edges, request.chunk).tolist()
    words = [
        Word(
            text,
            edges_ms[spoken[0]],
            edges_ms[spoken[-1] + 1],
            round(float(answer["confidence"][0, spoken].mean()) / 255, 2),
        )
        for text, spoken in words_of(tokens, spaced=language not in UNSPACED)
    ]
    return Draft(
        words=words,
        language=language,
        language_confidence=round(float(languages.max()), 2),
        no_speech=round(float(answer["no_speech"][0, 0]), 2),
        finished=len(tokens) < len(spellings),
    )


def token_edges(alignment: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The moment at which each token starts, and the last ends, by dynamic time warping.

    Tokens take the moments in order, so that the sum of their `alignment` is the highest.
    """
    sums = np.pad(alignment.cumsum(axis=1, dtype=np.int64), ((0, 0), (1, 0)))
    best, gains = sums[0], []  # The best total if the token ends at each moment.
    for row in sums[1:]:
        gains.append(best - row)
        best = row + np.maximum.accumulate(gains[-1])
    edges = [alignment.shape[1]]
    for gain in reversed(gains):
        edges.append(int(gain[: edges[-1] + 1].argmax()))
    return np.array([0, *reversed(edges)])


def words_of(tokens: Sequence[bytes], spaced: bool) -> Iterator[tuple[str, list[int]]]:
    """Each word, and those of its tokens that are spoken. Punctuation stands for a pause."""
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    text, spoken, first = "", list[int](), 0
    for index, token in enumerate(tokens):
        if not (piece := decoder.decode(token)):
            continue  # A character may take several tokens.
        is_spoken = any(map(str.isalnum, piece))
        goes_on_in_latin = (text[-1:] + piece[0]).isascii()
        if spoken and (piece[0].isspace() or (is_spoken and not spaced and not goes_on_in_latin)):
            yield text, spoken
            text, spoken = "", []
        text += piece
        spoken += range(first, index + 1) if is_spoken else ()
        first = index + 1
    if spoken:
        yield text, spoken


def _in_video(edges_ms: NDArray[np.int64], chunk: Chunk) -> NDArray[np.int64]:
    """From the clock of the joined stretches to the video's."""
    starts, ends = np.array(chunk).T
    joins = np.cumsum(ends - starts)
    shifts: NDArray[np.int64] = ends - joins
    return edges_ms + shifts[np.searchsorted(joins, edges_ms)]
