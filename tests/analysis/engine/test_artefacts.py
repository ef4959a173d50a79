from dataclasses import replace

import pytest

from tailslate import Analyzer, Look, Marker, Pipeline, PipelineError, TailslateError
from tailslate.engine.artefacts import ArtefactCache, Artefacts
from tailslate_models import ModelId
from tests.films import film


class Brightness(Pipeline[int]):
    """Keeps a byte for each second, and concludes from those alone."""

    every_s: int = 1
    above: int = 0

    def look(self, video, seen):
        yield Look(span=video.span, size=(4, 4), every=video.ticks(self.every_s))

    async def observe(self, batch, models):
        return [int(frame.mean()) for frame in batch.pixels]

    def artefact_version(self):
        return f"1 {self.every_s}"

    def artefact(self, video, seen):
        return bytes(seen.frames.values())

    def conclude(self, video, seen):
        yield Marker.over(video, video.span, "bright", n=sum(b > self.above for b in seen.artefact))


class Wordy(Brightness):
    def artefact(self, video, seen):
        return "text"


class Modelled(Brightness):
    uses = ("toy",)


@pytest.fixture
def run(tmp_path):
    video = film(tmp_path / "film.mp4", seconds=4)

    async def run(pipeline, path=video, cache=tmp_path / "cache"):
        """The marker's count, and whether any frame was decoded beyond the probe's."""
        async with Analyzer({"mine": pipeline}, cache_dir=cache) as analyzer:
            result, artefacts = await analyzer.analyze_with_artefacts(path)
        assert len(artefacts["mine"]) == 4 // pipeline.every_s
        return result.markers[0].attributes["n"], result.stats.frames_decoded > 1

    return run


async def test_an_artefact_is_reused_for_the_same_content_and_version(run, tmp_path):
    assert await run(Brightness()) == (4, True)
    assert await run(Brightness(above=255)) == (0, False)
    assert await run(Brightness(every_s=2)) == (2, True)
    renamed = (tmp_path / "film.mp4").rename(tmp_path / "renamed.mp4")
    assert await run(Brightness(), renamed) == (4, False)
    assert await run(Brightness(), film(renamed, seconds=4, seed=1)) == (4, True)


async def test_a_damaged_artefact_is_made_again(run, tmp_path):
    await run(Brightness())
    (stored,) = (tmp_path / "cache").glob("artefacts/*/*")
    stored.write_bytes(stored.read_bytes()[:-1])
    assert await run(Brightness()) == (4, True)
    assert await run(Brightness()) == (4, False)


async def test_an_artefact_must_be_bytes(run):
    with pytest.raises(PipelineError, match="the artefact of mine must be bytes"):
        await run(Wordy())


async def test_a_cache_that_cannot_be_written_is_named(run, tmp_path):
    with pytest.raises(TailslateError, match=r"cannot write .*film.mp4/artefacts"):
        await run(Brightness(), cache=tmp_path / "film.mp4")


def test_another_version_of_a_model_makes_another_artefact(tmp_path):
    def key(model):
        return Artefacts(ArtefactCache(tmp_path), "f", {"m": Modelled()}, {"toy": model}).keys["m"]

    model = ModelId("toy", 1, "a" * 64)
    assert key(model) == key(replace(model)) != key(replace(model, version=2, sha256="b" * 64))
