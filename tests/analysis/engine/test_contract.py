"""What the engine promises to the author of a pipeline."""

import asyncio
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import tailslate
from tailslate import Look, Marker, Pipeline, PipelineError, Span
from tailslate.engine.planner import MAX_ROUNDS
from tests.analysis.steps import run
from tests.films import encode, film, shot


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("contract") / "film.mp4", seconds=10)


class Light(NamedTuple):
    mean: float
    look: str


class Brightest(Pipeline[Light]):
    """Finds the brightest second, then the brightest frame of it."""

    every_s: float = 1

    def look(self, video, seen):
        step = video.ticks(self.every_s)
        yield Look(span=video.span, size=(8, 8), every=step, purpose="coarse")
        if len(seen.looks) == 1:
            best = max(seen.frames, key=seen.frames.get)
            yield Look(span=Span(best, best + step), size=(8, 8), purpose="fine")

    async def observe(self, batch, models):
        return [Light(frame.mean(), batch.look.purpose) for frame in batch.pixels]

    def conclude(self, video, seen):
        fine = [time for time, light in seen.frames.items() if light.look == "fine"]
        span = Span(fine[0], fine[-1] + video.frame_ticks)
        yield Marker.over(video, span, "bright", frames=len(seen.frames))


def test_a_pipeline_looks_again_by_what_it_saw_and_later_notes_replace_earlier(video):
    (marker,) = tailslate.analyze(video, {"mine": Brightest()}).markers
    assert (marker.pipeline, marker.type) == ("mine", "bright")
    assert marker.end_s - marker.start_s == pytest.approx(1)
    assert marker.attributes == {"frames": 10 + 23}


@pytest.mark.parametrize("segment_s", [0.3, 2.5, 60])
def test_markers_depend_on_neither_segments_nor_company(video, segment_s):
    alone = tailslate.analyze(video, {"mine": Brightest()}).markers
    together = run(video, {"mine": Brightest(), "shots": {}}, segment_s).markers
    assert [marker for marker in together if marker.pipeline == "mine"] == alone


class Doubts(Brightest):
    def look(self, video, seen):
        yield Look(span=Span(0, 0), size=(8, 8))  # Never made, yet nothing is left to do.

    def conclude(self, video, seen):
        return []

    def warnings(self, video, seen):
        yield f"{len(seen.frames)} frames are too few"


class Restless(Pipeline[int]):
    def look(self, video, seen):
        yield Look(span=Span(0, 1), size=(8, 8), purpose=str(len(seen.looks)))

    async def observe(self, batch, models):
        return [int(batch.look.purpose)]

    def conclude(self, video, seen):
        yield Marker.over(video, video.span, "rounds", rounds=seen.frames[0] + 1)


def test_a_pipeline_that_never_settles_concludes_when_the_rounds_run_out(video):
    result = tailslate.analyze(video, {"restless": Restless(), "settled": Doubts()})
    (marker,) = result.markers
    assert marker.attributes == {"rounds": MAX_ROUNDS}
    assert result.warnings == [
        "restless had not finished after 60 rounds; its markers may be incomplete",
        "0 frames are too few",
    ]


class Detects(Pipeline[int]):
    uses = ("text_detection",)
    every_s: float

    def look(self, video, seen):
        yield Look(span=video.span, size=(64, 32), every=video.ticks(self.every_s))

    async def observe(self, batch, models):
        answer = await models.infer("text_detection", pixels=batch.pixels)
        return [int(text_map.max()) for text_map in answer["text_map"]]

    def conclude(self, video, seen):
        return []


def test_two_pipelines_share_the_decode_and_the_inference_of_a_frame(video):
    stats = run(video, {"a": Detects(every_s=1), "b": Detects(every_s=2)}, 60).stats
    assert stats.inferences == {"text_detection": 10}
    assert stats.frames_decoded == run(video, {"a": Detects(every_s=1)}, 60).stats.frames_decoded


class Undeclared(Detects):
    uses = ()


class Miscounts(Brightest):
    async def observe(self, batch, models):
        return []


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("credit", "no pipeline is named 'credit'; choose from credits"),
        ([], "no pipeline was chosen"),
        ({"credits": {"speed": 2}}, r"credits\.speed is not an option"),
        ({"mine": Undeclared(every_s=1)}, "'text_detection', which is not in its uses"),
        ({"mine": Miscounts()}, r"mine made 0 observations of \d+ frames"),
    ],
)
def test_a_mistake_is_named(video, choice, message):
    with pytest.raises(PipelineError, match=message):
        tailslate.analyze(video, choice)


async def test_progress_only_rises(video):
    fractions = []
    async with tailslate.Analyzer(
        {"mine": Brightest(), "shots": {}},
        on_progress=lambda label, done, total: fractions.append(done / total),
    ) as analyzer:
        await analyzer.analyze(video)
    assert fractions == sorted(fractions)
    assert 0.5 < fractions[-1] <= 1


def test_analyze_works_inside_a_running_loop_as_in_a_notebook(video):
    async def cell():
        return tailslate.analyze(video, "shots")

    assert len(asyncio.run(cell()).markers) == 5


def test_the_documented_pipeline_finds_a_flash(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs" / "writing-a-pipeline.md").read_text()
    (tmp_path / "flashes.py").write_text(page.split("```python\n")[1].split("```")[0])
    monkeypatch.syspath_prepend(tmp_path)
    module = import_module("flashes")
    pictures = list(shot(0, 48))
    pictures[24] = np.full_like(pictures[24], 255)

    result = tailslate.analyze(encode(tmp_path / "a.mp4", pictures), {"flashes": module.Flashes()})

    assert [(marker.type, marker.start_s) for marker in result.markers] == [("flash", 1)]
