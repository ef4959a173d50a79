"""However a video is cut into segments, each look gets the frames of one plain pass."""

from itertools import accumulate, cycle, islice, pairwise

import av
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tailslate import Look, Span
from tailslate.engine.planner import plan
from tailslate.engine.registry import load_pipelines
from tailslate.media.batches import batches
from tailslate.media.picture import to_pixels
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tests.films import encode, film, shot

FRAMES = 120
SIZE = (16, 12)
UNEVEN = list(accumulate(islice(cycle([1, 1, 3, 1, 2, 1, 1, 1, 1, 1, 1, 30]), FRAMES)))
CLOSED = {"x264-params": "keyint=15:bframes=3:b-adapt=0:scenecut=0"}
OPEN = {"x264-params": "keyint=15:bframes=3:b-adapt=0:scenecut=0:open-gop=1"}
HEVC = {"x265-params": "keyint=15:bframes=3:open-gop=1:pools=none:log-level=none"}

KINDS = {
    "b_frames.mp4": {"options": CLOSED},
    "open_gop.mp4": {"options": OPEN},
    "open_gop.mkv": {"options": OPEN},
    "open_gop.ts": {"options": OPEN},
    "open_gop_variable_rate.mp4": {"options": OPEN, "times": UNEVEN},
    "open_gop_variable_rate.mkv": {"options": OPEN, "times": UNEVEN},
    "open_gop_hevc.mp4": {"codec": "libx265", "options": HEVC},
    "edit_list.mp4": {"options": CLOSED, "times": range(-7, FRAMES)},
    "late_start.ts": {"options": CLOSED, "times": range(2400, 2400 + FRAMES)},
    "fragmented.mp4": {"options": CLOSED, "muxing": {"movflags": "dash+global_sidx+frag_keyframe"}},
    "one_keyframe.mp4": {"options": {"x264-params": "keyint=infinite:scenecut=0"}},
    "mpeg2.mpg": {"codec": "mpeg2video", "options": {"bf": "2", "g": "12"}},
    "no_presentation_times.avi": {"options": CLOSED},
    "no_timestamps.h264": {"options": CLOSED},
}


@pytest.fixture(scope="module", params=KINDS)
def opened(request, tmp_path_factory):
    """A video, its reader, and what a plain decode gives: (time, is a keyframe, pixels)."""
    path = tmp_path_factory.mktemp("frames") / request.param
    encode(path, shot(1, FRAMES), **KINDS[request.param])
    with FileSource(path) as source:
        video, _ = probe(source)
        with av.open(str(path)) as container:
            frames = list(container.decode(video=0))
        if video.track.clock == "pts":
            times = [frame.pts - video.track.origin for frame in frames]
        else:
            times = [number * video.frame_ticks for number in range(len(frames))]
        plain = [
            (time, frame.key_frame, to_pixels(frame, video.track.orientation, SIZE).tobytes())
            for time, frame in zip(times, frames, strict=True)
        ]
        with Reader(source, video) as reader:
            yield video, reader, plain


def expected(plain, look):
    """The look's frames by its definition, each with the frames of context before it."""
    cells = {}
    for time, key, pixels in plain:
        if look.span.start <= time < look.span.end and (key or not look.keyframes):
            cells.setdefault(time // max(1, look.every), (time, pixels))
    taken = list(cells.values())
    return [
        (time, [pixels for _, pixels in taken[max(0, place - look.context) : place + 1]])
        for place, (time, _) in enumerate(taken)
    ]


def taken(reader, looks, segments):
    found = {look: [] for look in looks}
    for segment in segments:
        inside = [look for look in looks if look.span.clip(segment).length]
        for batch in batches(reader, inside, segment):
            stack = [pixels.tobytes() for pixels in (*batch.before, *batch.pixels)]
            for place, time in enumerate(batch.times, len(batch.before)):
                found[batch.look].append(
                    (time, stack[max(0, place - batch.look.context) : place + 1])
                )
    return {look: sorted(frames) for look, frames in found.items()}


def test_the_probed_span_is_that_of_the_frames(opened):
    video, _, plain = opened
    assert video.span.start == plain[0][0]
    assert 0 < video.span.end - plain[-1][0] <= video.ticks(1.25)
    assert video.warnings == ()


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_segmentation_yields_the_frames_of_a_single_pass(opened, data):
    video, reader, plain = opened
    time = st.integers(0, 1000).map(lambda n: video.span.start + video.span.length * n // 1000)
    look = st.builds(
        Look,
        span=st.just(video.span) | st.tuples(time, time).map(lambda ends: Span(*sorted(ends))),
        size=st.just(SIZE),
        every=st.sampled_from([0, video.ticks(0.1), video.ticks(0.7), video.ticks(2)]),
        keyframes=st.booleans(),
        context=st.sampled_from([0, 1, 5]),
    )
    looks = data.draw(st.lists(look, min_size=1, max_size=3, unique=True))
    cuts = sorted({*video.span, *data.draw(st.lists(time, max_size=6))})
    segments = data.draw(st.permutations([Span(*ends) for ends in pairwise(cuts)]))

    assert taken(reader, looks, segments) == {look: expected(plain, look) for look in looks}
    assert reader.take_stats()[1] == []


def cost(path, looks, segments=None):
    with FileSource(path) as source:
        video, _ = probe(source)
        with Reader(source, video) as reader:
            taken(reader, looks(video), segments(video) if segments else [video.span])
            return reader.take_stats()[0]


@pytest.fixture(scope="module")
def minute(tmp_path_factory):
    return film(tmp_path_factory.mktemp("minute") / "film.mp4", seconds=60)


def test_a_keyframe_look_decodes_only_the_keyframes_that_it_takes(minute):
    work = cost(minute, lambda v: [Look(span=v.span, size=SIZE, every=v.ticks(10), keyframes=True)])
    assert work.frames_decoded == 6


def test_a_sparse_look_seeks_past_what_it_does_not_need(minute):
    work = cost(minute, lambda v: [Look(span=v.span, size=SIZE, every=v.ticks(10.5))])
    assert work.frames_decoded < 6 * 24


def test_planned_segments_decode_little_twice_even_with_context(minute):
    def segments(video):
        return [s.span for s in reversed(plan(video, load_pipelines("shots"), [], segment_s=15))]

    work = cost(minute, lambda v: [Look(span=v.span, size=SIZE, context=1)], segments)
    assert 1440 <= work.frames_decoded < 1440 * 1.1


def test_a_short_look_reads_a_small_part_of_the_file(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (480, 96, 160, 3), np.uint8)
    path = encode(tmp_path / "noise.mp4", noise, options={"g": "12", "preset": "ultrafast"})
    work = cost(path, lambda v: [Look(span=Span(v.ticks(15), v.ticks(15.2)), size=SIZE)])
    assert work.bytes_read < path.stat().st_size / 8
