"""A plug-in's declared marker types work in exports, corrections and the player."""

import json

import pytest
from playwright.sync_api import expect

from tailslate import Marker, MarkerType, Pipeline, Span
from tailslate_services.client import Correction, Mark
from tests.films import film
from tests.services.processes import run, service
from tests.services.web.test_browser import button, save, type_time


class Show(Pipeline[int]):
    """Marks a video of 12 s without looking at it."""

    marker_types = (
        MarkerType("act", "Act", "#112233", tiles=True),
        MarkerType("advert", "Paid advert", skip="automatic", identified_by=("brand",)),
        MarkerType("warning", "Warning", skip="never"),
    )

    def look(self, video, seen):
        return []

    async def observe(self, batch, models):
        return []

    def conclude(self, video, seen):
        for type, start_s, end_s, attributes in [
            ("act", 0, 6, {}),
            ("act", 6, 12, {}),
            ("advert", 1, 3, {"brand": "soap"}),
            ("advert", 1, 2, {"brand": "tea"}),
            ("advert", 7, 11, {"brand": "cars"}),
            ("warning", 9, 10, {}),
            ("laugh_track", 4, 5, {"name": "canned"}),
        ]:
            span = Span(video.ticks(start_s), video.ticks(end_s))
            yield Marker.over(video, span, type, **attributes)


class Misdeclared(Show):
    marker_types = (MarkerType("act", "Act\n[CHAPTER]"),)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("show")
    (plugin := folder / "plugin" / "show-1.dist-info").mkdir(parents=True)
    (plugin / "METADATA").write_text("Metadata-Version: 2.1\nName: show\nVersion: 1\n")
    (plugin / "entry_points.txt").write_text(
        f"[tailslate.pipelines]\nshow = {__name__}:Show\nmisdeclared = {__name__}:Misdeclared\n"
    )
    return folder


@pytest.fixture(scope="module")
def up(folder):
    with service("up", folder, workers=1, replicas=0) as platform:
        yield platform


@pytest.fixture
def job(up, tmp_path, request):
    """Each test has a video of its own, and so corrections of its own."""
    video = film(tmp_path / "show.mp4", seconds=12, seed=request.function.__code__.co_firstlineno)
    return up.client.wait(up.client.upload(video, pipelines=["show"]).id)


def test_the_declarations_are_served(up):
    served = {each["name"]: each for each in up.http.get("/v1/pipelines").json()["pipelines"]}
    assert (served["show"]["built_in"], served["shots"]["built_in"]) == (False, True)
    assert served["show"]["marker_types"][1] == {
        "name": "advert",
        "title": "Paid advert",
        "color": "#a3adc2",
        "identified_by": ["brand"],
        "tiles": False,
        "skip": "automatic",
        "closing": False,
        "replaces": [],
    }


def test_a_bad_declaration_is_refused_and_named(folder, tmp_path, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", f"{folder / 'plugin'}:{pytestconfig.rootpath}")
    done = run("analyze", film(tmp_path / "a.mp4", seconds=1), "-p", "misdeclared")
    assert done.returncode != 0
    assert "misdeclared.marker_types.0.title" in done.stderr


def test_exports_skip_and_divide_as_declared(up, job):
    assert up.client.export(job.id, "edl") == "1.000 3.000 3\n7.000 9.000 3\n10.000 11.000 3\n"
    titles = up.client.export(job.id, "vtt").splitlines()[4::4]
    advert = "Paid advert"
    assert titles == ["Act 1", advert, "Act 1", "Act 2", advert, "Warning", advert, "Act 2"]
    timeline = json.loads(up.client.export(job.id, "otio"))["tracks"]
    assert [clip["name"] for clip in timeline["children"][0]["children"]] == ["Act 1", "Act 2"]
    names = [marker["name"] for marker in timeline["markers"]]
    assert names == ["tea", "soap", "canned", "cars", "warning"]


def test_a_correction_takes_only_the_marker_that_it_identifies(up, job):
    soap = Mark(start_s=1, end_s=3, attributes={"brand": "soap"})
    removal = Correction(pipeline="show", type="advert", detected=soap)
    up.client.correct(job.id, [removal], revision=0)
    adverts = [m.attributes for m in up.client.result(job.id).markers if m.type == "advert"]
    assert adverts == [{"brand": "tea"}, {"brand": "cars"}]
    assert up.client.export(job.id, "edl").startswith("1.000 2.000 3\n")


def test_two_editors_who_change_different_ends_of_a_marker_keep_both(up, job, visit):
    first, second = (visit(f"{up.url}/#/jobs/{job.id}", expected="412") for _ in range(2))
    for page, edge, to in [(first, "Start", "8"), (second, "End", "10")]:
        page.locator(".found").get_by_role("button", name="cars").click()
        type_time(page, edge, to)
    save(first)
    button(second, "Save").click()
    save(second, "Add mine")
    cars = [m for m in up.client.result(job.id).markers if m.attributes.get("brand") == "cars"]
    assert [(m.start_s, m.end_s) for m in cars] == [(8, 10)]


def test_the_web_app_skips_and_keeps_tiles_joined_as_declared(up, job, visit):
    page = visit(f"{up.url}/#/jobs/{job.id}")
    position, found = page.get_by_label("Position"), page.locator(".found")
    found.get_by_role("button", name="soap").click()
    button(page, "Skip advert").click()
    expect(position).to_have_text("00:00:03:00")
    found.get_by_role("button", name="cars").click()
    expect(page.get_by_label("Brand")).to_have_value("cars")
    button(page, "Skip advert to the warning").click()
    expect(position).to_have_text("00:00:09:00")
    expect(page.locator("button.skip")).to_be_hidden()

    act = page.locator('.block[data-type="act"]').first
    expect(act).to_have_css("background-color", "rgb(17, 34, 51)")
    found.get_by_role("button", name="Act").last.click()
    type_time(page, "Start", "5")
    save(page)
    acts = [(m.start_s, m.end_s) for m in up.client.result(job.id).markers if m.type == "act"]
    assert acts == [(0, 5), (5, 12)]


def test_an_episodes_parts_can_be_added_and_skipped_and_a_preview_is_no_scene(up, tmp_path, visit):
    video = film(tmp_path / "episode.mp4", seconds=12, seed=99)
    job = up.client.wait(up.client.upload(video, pipelines=["series"]).id)
    spans = {"recap": (0, 2), "intro": (2, 4), "extra_scene": (7, 11), "preview": (7.5, 11)}
    added = [
        Correction(pipeline="series", type=type, corrected=Mark(start_s=start_s, end_s=end_s))
        for type, (start_s, end_s) in spans.items()
    ]
    up.client.correct(job.id, added, revision=0)
    assert up.client.export(job.id, "edl") == "0.000 4.000 3\n7.500 11.000 3\n"

    page = visit(f"{up.url}/#/jobs/{job.id}")
    position = page.get_by_label("Position")
    button(page, "Skip recap").click()
    button(page, "Skip intro").click()
    expect(position).to_have_text("00:00:04:00")
    page.locator(".found").get_by_role("button", name="Preview").click()
    button(page, "Skip preview").click()
    expect(position).to_have_text("00:00:11:00")
