import asyncio
import os
import threading
import tracemalloc
from itertools import islice

import av
import numpy as np
import pytest

from tailslate import Analyzer, PipelineError, Seen, Span, analyze
from tailslate.embeddings.frames import FRAME
from tailslate.engine.artefacts import ArtefactCache, Artefacts
from tailslate.media.probe import probe
from tailslate.media.source import FileSource
from tailslate.pipelines.labels import Labels, phrases
from tailslate.pipelines.labels.calibration import near_rivals
from tailslate_models import ModelError, default_cache_dir, fetch, siglip
from tests.analysis.pipelines.pictures import SIZE, flat, lettered
from tests.analysis.steps import run
from tests.films import encode, shared, shot
from tests.servers import free_port


def labelled(result):
    return {(m.attributes["label"], m.start_s, m.end_s) for m in result.markers}


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    """A slide from 1 s to 3 s."""
    points = ("Quarterly results", "1. Revenue grew by 12%", "2. Costs fell", "3. Next steps")
    slide = 255 - lettered(flat(), *points, top=60)
    pictures = [*shot(1, 2, SIZE), *[slide] * 4, flat(), flat()]
    return encode(
        tmp_path_factory.mktemp("labels") / "talk.mkv", pictures, rate=2, options={"g": "2"}
    )


@pytest.fixture
def tower(monkeypatch):
    """Stands in for the text tower's download: every phrase means a slide. Notes its calls."""
    calls = []

    def run_tower(texts, cache_dir, models_dir):
        calls.append((texts, threading.current_thread()))
        return [phrases.shipped()["slide"]] * len(texts)

    monkeypatch.setattr(siglip, "_run_tower", run_tower)
    monkeypatch.setattr(siglip, "_embedded", {})
    return calls


def test_a_label_lasts_while_it_shows_whatever_the_segments(talk, tower):
    whole, parted = (run(talk, {"labels": {"every_s": 1}}, segment_s) for segment_s in (1000, 1))
    assert ("slide", 1, 3) in labelled(whole)
    assert len(whole.markers) < 6
    assert parted.markers == whole.markers
    assert tower == []


def test_only_new_phrases_are_embedded_once_and_off_the_event_loop(talk, tower):
    result = analyze(talk, {"labels": {"phrases": ["A dog", "my talk"], "every_s": 2}})
    assert labelled(result) == {("my talk", 2, 4)}
    [(texts, thread)] = tower
    assert texts == ["a photo of my talk"]
    assert thread is not threading.main_thread()


@pytest.mark.slow
async def test_an_index_spares_the_decoding_and_changes_no_marker(talk, tower, tmp_path):
    async def analysed(name, **options):
        async with Analyzer({name: {"every_s": 1, **options}}, cache_dir=tmp_path) as analyzer:
            return await analyzer.analyze(talk)

    asked = {"phrases": ["my talk", "dragon"]}
    alone = await asyncio.to_thread(run, talk, {"labels": {"every_s": 1, **asked}}, 1)
    (tmp_path / "models").symlink_to(default_cache_dir() / "models")
    await analysed("index")
    indexed = await analysed("labels", **asked)
    assert (indexed.markers, labelled(alone)) == (alone.markers, {("my talk", 1, 3)})
    assert (indexed.stats.inferences, indexed.stats.frames_decoded <= 1) == ({}, True)


def test_thirteen_hours_at_a_frame_a_second_are_stored_and_scored(talk, tmp_path, monkeypatch):
    frames = np.zeros(13 * 3600, FRAME)
    frames["start_s"], frames["end_s"] = np.arange(len(frames)), np.arange(len(frames)) + 1
    frames["embedding"][-2:] = phrases.shipped()["dog"] - phrases.shipped()["cat"]
    with FileSource(talk) as source:
        video = probe(source)[0]
    video = video.model_copy(update={"span": Span(0, video.ticks(len(frames)))})
    labels = Labels(phrases=["dog"], every_s=1)
    monkeypatch.setattr(Labels, "artefact", lambda *arguments: frames.tobytes())
    artefacts = Artefacts(ArtefactCache(tmp_path), "film", {"labels": labels}, {})
    seen = Seen([], {}, artefact=artefacts.complete(video, [])["labels"])
    tracemalloc.start()
    [marker] = labels.conclude(video, seen)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (marker.start_s, marker.end_s) == (len(frames) - 2, len(frames))
    assert peak_bytes < frames.nbytes


def test_a_black_video_has_no_labels(tmp_path):
    assert analyze(encode(tmp_path / "black.mp4", [flat()] * 2), "labels").markers == []


@pytest.mark.slow
async def test_phrases_use_the_given_cache_and_folder_and_not_the_hub(talk, tmp_path, monkeypatch):
    text, usual = "a photo of a slide of a talk", default_cache_dir() / "models"
    monkeypatch.setattr(siglip, "_embedded", {})
    expected = siglip.embed_texts([text])
    siglip._embedded.clear()
    fetch("visual_recognition")

    # The towers are built already, so the weights need only the rows of the tokens in use.
    (cache := tmp_path / "cache" / "models").mkdir(parents=True)
    for built in [*usual.glob("visual_recognition-v*"), *usual.glob("siglip_text-v*")]:
        (cache / built.name).symlink_to(built)
    [tokens] = usual.glob("siglip_tokens-*")
    (folder := tmp_path / "weights" / "visual_recognition").mkdir(parents=True)
    with (folder / "model.safetensors").open("wb") as weights:
        weights.truncate(1_500_800_904)
        for row in tokens.glob("*.f32"):
            weights.seek(245_640 + int(row.stem) * 3072)
            weights.write(row.read_bytes())
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)

    options = {"labels": {"phrases": ["a slide of a talk"], "every_s": 2}}
    async with Analyzer(options, cache_dir=cache.parent, models_dir=folder.parent) as analyzer:
        with pytest.raises(ModelError, match=r"visual_recognition/tokenizer\.json"):
            await analyzer.analyze(talk)
        (folder / "tokenizer.json").symlink_to(tokens / "tokenizer.json")
        await analyzer.analyze(talk)
    np.testing.assert_array_equal(siglip._embedded[text], expected[0])


@pytest.mark.parametrize("bad", [[" "], ["x" * 200], "a red car"])
def test_bad_phrases_are_refused_before_any_work(bad):
    with pytest.raises(PipelineError, match=r"labels\.phrases"):
        analyze("absent.mp4", {"labels": {"phrases": bad}})


def test_a_plural_is_not_its_own_rival():
    rabbit = phrases.shipped()["rabbit"].astype(float)
    noise = np.random.default_rng(0).normal(size=len(rabbit))
    rabbits = 0.92 * rabbit + 0.39 * noise / np.linalg.norm(noise)  # As far as the real plural.
    of_one, of_many = near_rivals(np.array([rabbit, rabbits])) @ rabbit
    assert of_many == pytest.approx(of_one, abs=0.01)


def test_each_label_of_the_vocabulary_has_its_embedding():
    lengths = np.linalg.norm(list(phrases.shipped().values()), axis=1)
    assert lengths == pytest.approx(1, abs=0.01)


@pytest.mark.slow
def test_the_shipped_embeddings_are_those_of_the_vocabulary():
    made = siglip.embed_texts(list(phrases.built_in().values()))
    assert np.abs(made - np.load(phrases.SHIPPED)).max() < 1e-3


@pytest.mark.slow
def test_a_phrase_finds_what_it_describes(tmp_path):
    with av.open(shared("footage/car_park.mp4")) as container:
        frames = islice(container.decode(video=0), 12, 89, 76)  # The empty tarmac, then a car.
        path = encode(tmp_path / "car.mp4", [f.to_ndarray(format="rgb24") for f in frames], rate=1)
    options = {"phrases": ["a white car", "a red bus", "a horse"], "every_s": 1}
    assert labelled(analyze(path, {"labels": options})) == {("a white car", 1, 2)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("video", "asked", "shown", "absent"),
    [
        (
            "films/sintel_trailer.mp4",
            ["dragon", "woman", "snow", "car"],
            "dragon woman snow",
            "car",
        ),
        ("footage/car_park.mp4", [], "", "rain"),
        ("footage/tears_of_steel_battle.webm", [], "person", "animation"),
    ],
)
def test_what_is_plain_to_see_is_labelled_and_its_rivals_are_not(video, asked, shown, absent):
    result = analyze(shared(video), {"labels": {"phrases": asked}})
    found = {label for label, *_ in labelled(result)}
    assert found >= set(shown.split())
    assert absent not in found
