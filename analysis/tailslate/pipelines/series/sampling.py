"""Which frames and sound of an episode are fingerprinted, and how they become an `Episode`."""

from base64 import b64decode, b64encode
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tailslate import Batch, Look, Seen, Span, Video
from tailslate.pipelines.series import thumbnails
from tailslate.pipelines.series.episode import Episode
from tailslate.pipelines.series.sound_hashes import HOP_S

SAMPLE_S = 0.125
"""The time between samples where every frame is decoded. Each cut there adds one more."""
CLOSE_S = 0.14
"""Samples this near in time are taken to show the same moment."""

# Encoders keep the keyframes that they put on cuts at least this far apart.
_KEYFRAME_S = 0.5
# This much of the middle is looked at first, to learn how often keyframes come.
_SURVEY_S = 30
# Broadcasts and editing formats have keyframes so often that taking them all would cost as much as
# half a full decode. There, and where keyframes are too rare, a frame is taken this often.
_SPARSE_S = 2
# An interval between keyframes that occurs this often within shots is the fixed one.
_RECURS = 3
LONGEST_GAP_S = 12
"""The longest time between samples. The usual limit between keyframes is 250 frames."""


class Sample(NamedTuple):
    thumbnail: str
    """In base64."""
    cut: bool | None
    """Whether a cut comes just before the frame. None if the frames before it were not decoded."""


def next_looks(video: Video, seen: Seen[Sample, str], head: Span, tail: Span) -> Iterator[Look]:
    """Every frame of the ends; then the keyframes between; then frames where those are too few."""
    size = thumbnails.frame_size(video)
    middle = Span(head.end, tail.start)
    survey = middle.clip(Span(middle.start, middle.start + video.ticks(_SURVEY_S)))
    rest = Span(survey.end, middle.end)
    if not seen.looks:
        for span in (head, tail) if middle.length else (video.span,):
            yield Look(span=span, size=size, context=2)
        if survey.length:
            yield Look(span=survey, size=size, keyframes=True, every=video.ticks(_KEYFRAME_S))
    elif rest.length and not any(look.span == rest for look in seen.looks):
        frequent = sum(survey.start <= time < survey.end for time in seen.frames) > _SURVEY_S
        every = video.ticks(_SPARSE_S if frequent else _KEYFRAME_S)
        yield Look(span=rest, size=size, keyframes=True, every=every)
    elif not any(look.purpose == "gap" for look in seen.looks):
        step = video.ticks(_SPARSE_S)
        for before, after in pairwise([video.span.start, *seen.frames, video.span.end]):
            gap = Span(before + step, after).clip(middle)
            if gap.length and after - before > video.ticks(LONGEST_GAP_S):
                yield Look(span=gap, size=size, every=step, purpose="gap")


def samples_of(batch: Batch) -> list[Sample | None]:
    small = thumbnails.thumbnails_of(np.concatenate([batch.before, batch.pixels]))
    encoded = [b64encode(each.tobytes()).decode() for each in small[len(batch.before) :]]
    if not batch.look.context:
        return [Sample(thumbnail, None) for thumbnail in encoded]
    cuts = thumbnails.follows_cut(small)[len(batch.before) :].tolist()
    step, frame = batch.video.ticks(SAMPLE_S), batch.video.frame_ticks
    # A frame that repeats stays for longer than usual, so the look's first is always kept.
    first = len(batch.before) == 0
    return [
        Sample(thumbnail, cut) if cut or time % step < frame or (first and not row) else None
        for row, (time, thumbnail, cut) in enumerate(zip(batch.times, encoded, cuts, strict=True))
    ]


def episode_of(video: Video, seen: Seen[Sample, str]) -> Episode:
    blank = Sample(b64encode(bytes(thumbnails.THUMBNAIL_BYTES)).decode(), None)
    samples = seen.frames or {video.span.start: blank}
    times = np.array([video.seconds(time) for time in samples])
    pictures = np.stack([np.frombuffer(b64decode(s.thumbnail), np.uint8) for s in samples.values()])
    dense = np.array([sample.cut is not None for sample in samples.values()])
    cuts = np.array([bool(sample.cut) for sample in samples.values()])
    # Where samples follow our own clock, their spacing says nothing of cuts.
    timed = [look.span for look in seen.looks if look.every >= video.ticks(_SPARSE_S)]
    keyframes = ~dense & [not any(span.start <= t < span.end for span in timed) for t in samples]
    edges = [[video.seconds(edge) for edge in chapter.span] for chapter in video.chapters]
    return Episode(
        duration_s=video.seconds(video.span.end),
        times=times,
        thumbnails=pictures,
        dense=dense,
        cuts=cuts | keyframes_on_cuts(times, pictures, keyframes),
        sound=_joined_hashes(video, seen),
        chapters=np.array(edges).reshape(-1, 2),
        chapter_titles=np.array([chapter.title for chapter in video.chapters], np.str_),
    )


def keyframes_on_cuts(
    times: NDArray[np.float64], pictures: thumbnails.Thumbnails, keyframes: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Most encoders put keyframes a fixed interval apart, and an early one on a cut."""
    gaps = np.diff(times, prepend=times[0])
    after_keyframe = keyframes & np.roll(keyframes, 1)
    detail = thumbnails.detail(pictures)
    similarity = (detail * np.roll(detail, 1, axis=0)).sum(axis=1)
    # The fixed interval shows where a keyframe falls within a shot. Or else it is the longest.
    distance = thumbnails.colour_distance(pictures, np.roll(pictures, 1, axis=0))
    within_shots = gaps[after_keyframe & thumbnails.are_alike(similarity, distance)]
    lengths, counts = np.unique(within_shots.round(1), return_counts=True)
    interval = gaps[after_keyframe].max(initial=0) if len(lengths) else np.inf
    if counts.max(initial=0) >= _RECURS:
        interval = lengths[counts.argmax()]
    early = gaps < interval - 0.1
    if not early[after_keyframe].any():  # The first gap is short only by chance.
        return np.zeros(len(times), bool)
    return np.asarray(keyframes & early & (similarity < thumbnails.SAME))


def _joined_hashes(video: Video, seen: Seen[Sample, str]) -> NDArray[np.uint32]:
    windows = {
        round(video.seconds(time) / HOP_S): np.frombuffer(b64decode(hashes), "<u4")
        for time, hashes in seen.sounds.items()
    }
    joined = np.zeros(max((at + len(each) for at, each in windows.items()), default=0), np.uint32)
    for at, hashes in windows.items():
        joined[at : at + len(hashes)] = hashes
    return joined
