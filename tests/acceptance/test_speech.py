"""`speech` with the real Whisper, in process and on the Triton of `tailslate up`."""

import sys
from itertools import pairwise

import pytest

from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import migrate
from tailslate_services.db.search.library import LibrarySearch
from tests.analysis.steps import run
from tests.services.db.test_search import conclude, probed
from tests.services.processes import service
from tests.spoken import SENTENCES, STARTS_AT_S, spoken_film, srt, subtitled_film, words


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return spoken_film(tmp_path_factory.mktemp("speech") / "film.mkv")


@pytest.fixture(scope="module")
def result(film):
    return run(film, "speech", segment_s=3)


def test_every_word_is_heard_once_across_segments_and_chunks(result):
    assert result.stats.inferences["speech_recognition"] == 2
    pairs = zip(words(SENTENCES), words(m.attributes["text"] for m in result.markers), strict=True)
    assert len([pair for pair in pairs if pair[0] != pair[1]]) <= 2  # Processors differ a little.
    assert {(m.attributes["language"], m.attributes["source"]) for m in result.markers} == {
        ("en", "sound")
    }
    assert result.markers[0].start_s == pytest.approx(STARTS_AT_S, abs=0.4)
    assert all(one.end_s <= later.start_s for one, later in pairwise(result.markers))
    assert 2 < result.video.duration_s - result.markers[-1].end_s < 5


def test_a_line_that_was_heard_is_found_at_its_moment(result, tmp_path):
    with Database(f"sqlite:///{tmp_path}/test.db") as db:
        migrate(db)
        conclude(db, probed(db, "film"), *result.markers)
        [hit] = LibrarySearch(db, None).find("captain opened the door", ["speech"], (), 5)
    assert words([hit.text]) == words(SENTENCES[:1])
    assert hit.start_s == pytest.approx(STARTS_AT_S, abs=0.4)


@pytest.mark.slow
def test_up_loads_whisper_only_when_a_job_listens_and_gives_the_same(film, result, tmp_path):
    subtitled = subtitled_film(tmp_path / "subtitled.mkv", ("a.srt", srt("Hello")))
    with service("up", tmp_path, workers=1, replicas=1) as up:

        def ready():
            return {m["name"] for m in up.http.get("/v1/models").json()["models"] if m["ready"]}

        [marker] = up.markers(job := up.client.upload(subtitled, pipelines=["speech"]))
        assert (marker.attributes["text"], up.client.job(job.id).waiting) == ("Hello", None)
        assert "speech_recognition" not in ready()

        assert up.markers(job := up.client.upload(film, pipelines=["speech"])) == result.markers
        assert up.client.result(job.id).stats.backend == "triton" or sys.platform != "linux"
        assert [record for record in up.records() if record["level"] == "error"] == []
