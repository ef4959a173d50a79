"""What the engine promises to a pipeline that listens."""

from typing import NamedTuple

import numpy as np
import pytest

from tailslate import Excerpt, Marker, Pipeline, PipelineError, Span
from tests.analysis.hearing import film_with_sound
from tests.analysis.steps import run
from tests.films import film


@pytest.fixture(scope="module")
def stairs(tmp_path_factory):
    """For 10 s, each sample is the number of its second."""
    path = tmp_path_factory.mktemp("listening") / "stairs.mov"
    return film_with_sound(path, np.arange(10).repeat(16_000))


class Ends(NamedTuple):
    first: int
    last: int


class Widens(Pipeline[None, Ends]):
    """Listens around 5 s, then from there to past the end."""

    sound_window_s = 2

    def look(self, video, seen):
        return ()

    async def observe(self, batch, models):
        return ()

    def listen(self, video, seen):
        yield Span(video.ticks(3.5), video.ticks(99 if seen.sounds else 5))

    async def hear(self, sound, models):
        return [Ends(each[0], each[-1]) if each[0] != 6 else None for each in sound.samples]

    def conclude(self, video, seen):
        assert not seen.frames
        for start, ends in seen.sounds.items():
            yield Marker.over(video, Span(start, start + 1000), "heard", **ends._asdict())


class Longer(Widens):
    sound_window_s = 5


def test_windows_lie_on_each_pipelines_own_grid(stairs):
    result = run(stairs, {"a": Widens(), "b": Longer()}, 3)
    heard = [(m.pipeline, m.start_s, *m.attributes.values()) for m in result.markers]
    assert sorted(heard) == [
        *[("a", 2, 2, 3), ("a", 4, 4, 5), ("a", 8, 8, 9)],
        *[("b", 0, 0, 4), ("b", 5, 5, 9)],
    ]


def test_no_window_is_heard_twice_even_if_nothing_was_kept_of_it(stairs):
    starts_s = []

    class Counts(Widens):
        async def hear(self, sound, models):
            starts_s.extend(map(sound.video.seconds, sound.times))
            return await super().hear(sound, models)

    assert not run(stairs, {"a": Counts()}, 3).warnings
    assert sorted(starts_s) == [2, 4, 6, 8]


def test_a_video_with_no_sound_is_ordinary(tmp_path):
    result = run(film(tmp_path / "film.mp4", seconds=4), {"a": Widens()}, 3)
    assert (result.markers, result.warnings) == ([], [])


class Quotes(Widens):
    """Asks for two excerpts from the same time, and once it has them, for one past the end."""

    def listen(self, video, seen):
        for start_s, end_s in [(2.5, 4.5), (2.5, 8.5), *[(9.5, 11)] * bool(seen.excerpts)]:
            yield Excerpt(span=Span(video.ticks(start_s), video.ticks(end_s)), purpose=str(end_s))

    async def hear(self, sound, models):
        [samples] = sound.samples
        return [Ends(samples[0], samples[-1]) if sound.excerpt.purpose != "4.5" else None]

    def conclude(self, video, seen):
        heard = {excerpt.purpose: ends and list(ends) for excerpt, ends in seen.excerpts.items()}
        yield Marker.over(video, video.span, "heard", **heard)


@pytest.mark.parametrize("segment_s", [1, 60])
def test_an_excerpt_is_heard_whole_wherever_the_grid_and_the_segments_fall(stairs, segment_s):
    [marker] = run(stairs, {"a": Quotes()}, segment_s).markers
    assert marker.attributes == {"4.5": None, "8.5": [2, 8], "11": [9, 0]}


class Greedy(Widens):
    def listen(self, video, seen):
        yield Excerpt(span=Span(0, video.ticks(61)))


class Miscounts(Widens):
    async def hear(self, sound, models):
        return []


class Deaf(Widens):
    hear = Pipeline.hear


class Endless(Widens):
    sound_window_s = 3600


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        (Miscounts(), "a made 0 observations of 2 windows"),
        (Greedy(), "a asked for an excerpt from 0 to 61 s; .* at most 60 s"),
        (Deaf(), "Deaf listens, so it needs a `hear` method"),
        (Endless(), "Endless.sound_window_s must be from 0.1 to 60, not 3600"),
    ],
)
def test_a_mistake_is_named(stairs, pipeline, message):
    with pytest.raises(PipelineError, match=message):
        run(stairs, {"a": pipeline}, 60)
