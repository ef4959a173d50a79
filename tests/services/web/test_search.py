"""Search from end to end, with the real models. It is asked of an API with no Triton or worker."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tailslate_services.client import Correction, Mark
from tests.analysis.pipelines.pictures import SIZE, bars, flat, lettered
from tests.films import SHARED_MEDIA, encode, shared, shot
from tests.servers import free_port
from tests.services.processes import run, service
from tests.spoken import SENTENCES, STARTS_AT_S, spoken_film, srt, subtitled_film, words

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=alert(1)> 宮崎駿 speaks"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A slide from 5 s to 15 s, colour bars from there to 20 s, and a line at 7 s."""
    folder = tmp_path_factory.mktemp("search")
    slide = 255 - lettered(flat(), "Quarterly results", "1. Revenue grew", "2. Costs fell", top=60)
    pictures = np.repeat([*shot(1, 1, SIZE), slide, slide, bars()], 10, axis=0)
    talk = encode(folder / "talk.mp4", pictures, rate=2)
    with service("up", folder, workers=1, replicas=0) as up:
        job = up.client.upload(talk, name="<b>Talk", pipelines=["index"], tags={"team": "a"})
        assert up.markers(job) == []
        mark = Mark(start_s=7, end_s=9, attributes={"text": MARKUP})
        said = Correction(pipeline="index", type="speech", corrected=mark)
        up.client.correct(job.id, [said], revision=0)
        options = {"labels": {"phrases": ["slide"]}}
        labels = up.client.upload(talk, pipelines=["labels"], options=options)
        up.markers(labels)
        subtitled = subtitled_film(folder / "subtitled.mkv", ("a.srt", srt("Good evening")))
        up.markers(up.client.upload(subtitled, pipelines=["speech", "index"]))
        spoken = spoken_film(folder / "spoken.mkv", SENTENCES[:2])
        up.markers(up.client.upload(spoken, pipelines=["speech"]))
        up.stop()
    with service("api", folder, triton=f"127.0.0.1:{free_port()}") as api:
        yield api, job, labels


def test_labels_on_an_indexed_video_decode_nothing(library):
    api, *jobs = library
    first, again = (api.client.result(job.id) for job in jobs)
    assert (first.stats.inferences, again.stats.inferences) == ({"visual_recognition": 3}, {})
    assert again.stats.frames_decoded <= 1  # The probe's.
    assert [(m.start_s, m.end_s) for m in again.markers] == [(5, 15)]


def test_a_spoken_line_and_a_subtitle_are_found_and_only_one_needed_whisper(library):
    client = library[0].client
    [heard], [read] = (client.search(q, in_="speech") for q in ("opened the door", "good evening"))
    assert (heard.name, words([heard.text])) == ("spoken.mkv", words(SENTENCES[:1]))
    assert heard.start_s == pytest.approx(STARTS_AT_S, abs=0.4)
    assert (read.name, round(read.start_s)) == ("subtitled.mkv", 1)
    pinned = ["speech_recognition" in client.result(hit.job_id).models for hit in (heard, read)]
    assert pinned == [True, False]


def test_a_picture_is_found(library):
    api, job, _ = library
    best = api.http.get("/v1/search", params={"q": "a television test pattern"}).json()["hits"][0]
    assert 0 < best.pop("score") < 1
    where = {"start_s": 15, "end_s": 20, "in": "picture", "text": None}
    assert best == {"job_id": job.id, "name": "<b>Talk", **where}
    asked = ("search", "test pattern", "--in", "picture,text", "--format", "json", "--limit", 1)
    assert json.loads(run(*asked, "--api-url", api.url).stdout)["start_s"] == 15
    assert api.client.search("the " * 120, limit=1)  # More tokens than the encoder takes.


def test_a_thumbnail_opens_the_player_at_its_hit(library, visit):
    page = visit(library[0].url)
    page.get_by_role("link", name="Search").click()
    page.get_by_label("Query").fill("a presentation slide")
    page.keyboard.press("Enter")
    first = page.locator(".hits a").first
    expect(first).to_contain_text("0:05 to 0:15")
    expect(first.locator("img")).to_have_js_property("naturalWidth", 480)
    expect(first.locator("img")).to_be_visible()
    first.click()
    expect(page.get_by_label("Position")).to_have_text("00:00:05:00")

    page.go_back()
    expect(first).to_contain_text("0:05 to 0:15")
    page.get_by_label("Query").fill("<img src=x")
    page.get_by_label("Said").check()
    expect(page.locator(".hits q")).to_have_text(MARKUP)


def test_a_dragon_and_a_name_are_found_among_real_films(tmp_path):
    credits = shared("films/sintel_credits.mp4")
    with service("up", tmp_path, workers=2, replicas=0) as up:
        videos = [*SHARED_MEDIA.glob("films/*"), *SHARED_MEDIA.glob("footage/*")]
        jobs = [up.client.upload(video, pipelines=["index"]) for video in videos]
        for job in [*jobs, up.client.upload(credits, pipelines=["text"])]:
            up.markers(job)
        dragon, name = (up.client.search(query)[0] for query in ("a dragon", "Ton Roosendaal"))
    assert (dragon.name, dragon.in_) == ("sintel_trailer.mp4", "picture")
    assert 25 <= dragon.start_s <= 35
    assert (name.name, name.in_) == (credits.name, "text")


def test_the_page_says_when_pictures_were_not_searched(library, visit, tmp_path):
    offline = {"data_dir": library[0].settings["data_dir"], "models_dir": tmp_path}
    with service("api", tmp_path, cache_dir=tmp_path / "cache", **offline) as api:
        page = visit(f"{api.url}/#/search?q=speaks")
        expect(page.get_by_role("alert")).to_contain_text("pictures cannot be searched")
        expect(page.locator(".hits q")).to_have_text(MARKUP)
        page.close()
