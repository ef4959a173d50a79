"""The list of uploads, and retrying a job, in real Chromium."""

import re

from playwright.sync_api import expect

from tests.servers import eventually
from tests.servers.files import files
from tests.services.pipelines import Rig
from tests.services.web.test_browser import button

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    }
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def drop(page, files):
    page.evaluate(DROP, [[name, list(content)] for name, content in files.items()])


def look_for_shots(page):
    page.get_by_role("checkbox", name="Credits").first.uncheck()
    page.get_by_role("checkbox", name="Shots").first.check()


def test_every_dropped_file_is_sent_or_says_why_not_even_on_another_page(up, visit):
    page, held = visit(up.url), []
    rows = page.get_by_role("list", name="Uploads").get_by_role("listitem")
    names = ['The "first".mp4', "100%22 second.mp4", "late.mp4"]
    look_for_shots(page)
    drop(page, {names[0]: b"1", "empty.mp4": b""})
    drop(page, {names[1]: b"2"})
    page.route("**/v1/jobs", lambda route: held.append(route), times=1)
    button(page, "Analyse").click()
    expect(rows.first.get_by_role("progressbar")).to_be_visible()
    drop(page, {names[2]: b"3"})
    expect(rows.locator(".badge")).to_have_text(["Failed", "Waiting", "Waiting"])

    page.get_by_role("link", name="Models").click()
    expect(page.get_by_role("heading", name="Models")).to_be_visible()
    eventually(lambda: page.title() and held)[0].continue_()
    page.get_by_role("link", name="Jobs", exact=True).click()
    expect(rows.locator(".badge")).to_have_text(["Submitted", "Failed", "Submitted", "Submitted"])
    expect(rows.nth(1)).to_contain_text("empty.mp4")
    expect(rows.nth(1)).to_contain_text("The file is empty")
    ids = [link.get_attribute("href").split("/")[-1] for link in rows.get_by_role("link").all()]
    assert [up.client.job(id).name for id in ids] == names


def test_a_retry_after_a_lost_answer_makes_no_second_job(up, visit):
    def lose_the_answer(route):
        assert route.fetch().status == 202
        route.abort()

    page = visit(up.url, expected="ERR_FAILED")
    look_for_shots(page)
    page.route("**/v1/jobs", lose_the_answer, times=1)
    drop(page, {"once.mp4": b"1"})
    button(page, "Analyse").click()
    button(page, "Retry once.mp4").click()
    expect(page.get_by_role("heading", name="once.mp4")).to_be_visible()
    assert [job["name"] for job in up.http.get("/v1/jobs").json()["jobs"]].count("once.mp4") == 1


def test_a_retry_with_a_mistyped_url_keeps_the_upload(up, clip, tmp_path, visit):
    rig = Rig(tmp_path / "rig")
    job = up.client.cancel(up.client.upload(clip, **rig.job("pause")).id)
    rig.go()
    page = visit(f"{up.url}/#/jobs/{job.id}", expected="422")
    url = page.get_by_label("A fresh URL")
    url.fill("film.mp4")
    button(page, "Retry").click()
    expect(url).to_have_accessible_description(re.compile("must be a URL"))
    with files(tmp_path) as server:
        url.fill(server.url("mistyped.mp4"))
        button(page, "Retry").click()
        expect(page.get_by_role("heading", name="The job failed")).to_be_visible()
    button(page, "Retry").click()
    expect(page.get_by_text("Succeeded")).to_be_visible()
    assert up.http.get(f"/v1/jobs/{job.id}/video").content == clip.read_bytes()
