"""Reviewing results one after another, in Chromium and from the command line."""

import json
import re
from itertools import count

import pytest
from playwright.sync_api import expect

from tailslate_services.client import Correction, Mark
from tests.films import film
from tests.services.processes import run
from tests.services.web.test_browser import MARKUP, button, is_shown, type_time

_seeds = count(7000, 10)


def marked(up, videos, *marks, **about):
    """A job with these markers, of a video of 6 s that no other test has."""
    video = film(videos / f"{(seed := next(_seeds))}.mp4", seconds=6, seed=seed)
    options = {"rigged": {"marks": json.dumps(marks)}}
    return up.client.wait(
        up.client.upload(video, pipelines=["rigged"], options=options, **about).id
    )


def credits(confidence):
    return "end_credits", 4, 5.5, {"confidence": confidence, "final": True}


def heading(page):
    return page.get_by_role("heading", level=1)


def open_for_review(page, name):
    expect(heading(page)).to_have_text(name)
    expect(page.get_by_label("Start time")).to_be_visible()


def test_the_least_sure_are_listed_first_and_one_key_approves_each(up, videos, visit):
    intro, tags = ("intro", 1, 2, {}), {"queue": "a"}
    jobs = {
        name: marked(up, videos, credits(confidence), *more, name=name, tags=tags)
        for name, confidence, *more in [("Likely", 0.7), ("Doubtful", 0.3, intro), ("Sure", 0.95)]
    }
    page = visit(f"{up.url}/#/jobs?tag=queue%3Da")
    names, rows = page.locator(".job-list a"), page.locator(".job-list li")
    expect(names).to_have_text(["Sure", "Doubtful", "Likely"])
    page.get_by_label("To review").check()
    expect(names).to_have_text(["Doubtful", "Likely", "Sure"])
    expect(rows.first).to_contain_text(re.compile("Intro 0:01.*End credits 0:04.*30% confidence"))
    assert is_shown(rows.first.locator("img"))

    page.get_by_label("Search by name").fill("DOUB")
    expect(names).to_have_text(["Doubtful"])
    page.get_by_label("Search by name").fill("")
    page.get_by_text("More filters").click()
    page.get_by_role("combobox", name="Confidence").select_option("0.8")
    page.reload()
    expect(names).to_have_text(["Doubtful", "Likely"])

    names.first.click()
    open_for_review(page, "Doubtful")
    type_time(page, "Start", "4.5")
    page.get_by_label("Start time").blur()
    page.keyboard.press("a")
    open_for_review(page, "Likely")
    assert up.client.job(jobs["Doubtful"].id).summary.starts_s["end_credits"] == 4.5
    page.keyboard.press("a")
    expect(page.get_by_text("That was the last one")).to_be_visible()
    approved = up.client.jobs(tags=tags, review="approved")
    assert [job.name for job in approved] == ["Doubtful", "Likely"]

    page.goto(f"{up.url}/#/jobs/{jobs['Likely'].id}")
    button(page, "Withdraw approval").click()
    expect(page.get_by_role("region", name="Review")).to_contain_text("To review")
    assert up.client.job(jobs["Likely"].id).review == "pending"


@pytest.mark.slow
def test_markers_that_changed_since_the_page_loaded_are_shown_before_approval(up, videos, visit):
    job = marked(up, videos, credits(0.5), name="Changing")
    page = visit(f"{up.url}/#/jobs/{job.id}?name=changing")
    open_for_review(page, "Changing")
    marks = {"detected": Mark(start_s=4, end_s=5.5), "corrected": Mark(start_s=3, end_s=5.5)}
    moved = Correction(pipeline="rigged", type="end_credits", **marks)
    up.client.correct(job.id, [moved], revision=0)
    page.keyboard.press("a")
    expect(page.get_by_text("The markers have changed meanwhile")).to_be_visible()
    expect(page.get_by_label("Start time")).to_have_value("00:00:03:00")
    assert up.client.job(job.id).review == "pending"


def test_a_jobs_page_has_boxes_a_transcript_its_times_and_an_editable_name(up, videos, visit):
    box = {"left": 0.25, "top": 0.5, "right": 0.75, "bottom": 0.75}
    said = [("speech", 1, 2, {"text": "Hello"}), ("speech", 3, 4, {"text": MARKUP})]
    tags = {"rekognition.job_tag": "kept", "old": "1"}
    job = marked(up, videos, ("text", 3, 4, {"text": "Exit", "box": box}), *said, tags=tags)
    page = visit(f"{up.url}/#/jobs/{job.id}")
    lines, boxes = page.locator(".transcript button"), page.locator(".boxes div")
    expect(lines).to_have_text(["0:01Hello", f"0:03{MARKUP}"])
    expect(boxes).to_have_count(0)
    lines.last.click()
    expect(lines.last).to_have_attribute("aria-current", "true")
    drawn, screen = boxes.bounding_box(), page.locator("video").bounding_box()
    width = min(screen["width"], screen["height"] * 160 / 96)  # Of the picture in the element.
    middle = screen["x"] + screen["width"] / 2, screen["y"] + screen["height"] / 2
    expected = [middle[0] - width / 4, middle[1], width / 2, width * 96 / 160 / 4]
    assert [drawn[key] for key in ("x", "y", "width", "height")] == pytest.approx(expected, abs=2)
    page.keyboard.press("b")
    expect(boxes).to_have_count(0)

    page.get_by_text("Where the time went").click()
    expect(page.locator(".gantt i")).to_have_count(len(list(up.client.tasks(job.id))))
    expect(page.get_by_role("cell", name="Scan of 0:00 to 0:06 for rigged")).to_be_visible()

    button(page, "Edit name and tags").click()
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.get_by_label("Tag key").fill("shelf")
    up.client.update(job.id, tags=tags | {"meanwhile": "2"})
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text(MARKUP)
    expect(button(page, "Edit name and tags")).to_be_focused()
    kept = {"rekognition.job_tag": "kept", "meanwhile": "2", "shelf": "1"}
    assert up.client.job(job.id).tags == kept


@pytest.mark.slow
def test_approved_titles_export_as_a_truth_file_that_is_scored(up, models, clip, visit):
    job = up.client.wait(up.client.upload(clip, name="Missed", tags={"queue": "b"}).id)
    added = Correction(pipeline="credits", type="end_credits", corrected=Mark(start_s=4, end_s=6))
    up.client.correct(job.id, [added], revision=0)
    flags = ["--review", "approved", "--name", "Added", "--tag", "by=me"]
    done = run("update", "nothing", job.id, *flags, api_url=up.url)
    assert (done.returncode, "no job has the id 'nothing'" in done.stderr) == (1, True)
    flags = ["--review", "approved", "--name", "ADD", "--has", "end_credits", "--tag", "queue=b"]
    _, row = run("jobs", *flags, api_url=up.url).stdout.splitlines()
    assert row.split()[-3:] == ["1.00", "approved", "Added"]

    page = visit(f"{up.url}/#/jobs?review=approved&tag=by%3Dme")
    with page.expect_download() as started:
        button(page, "Export as truth file").click()
    started.value.save_as(truth := clip.with_name("truth.json"))
    printed = run("truth", "--tag", "by=me", api_url=up.url).stdout
    assert json.loads(printed) == json.loads(truth.read_text())
    scored = run("score", truth, "--format", "json")
    assert scored.returncode == 0, scored.stderr
    (title,) = json.loads(scored.stdout)["titles"]
    assert (title["id"], title["credits_s"], title["credits_found_s"]) == ("Added", 2, 0)


def test_a_bad_filter_or_change_is_refused_and_says_why(up, visit):
    page = visit(f"{up.url}/#/jobs?max_confidence=80", expected="422")
    expect(page.locator(".empty")).to_contain_text("less than or equal to 1")
    page.close()
    for query in ["review=done", "name=%00", "has=a+b", "created_after=0001-01-01T00:00%2B05:00"]:
        answer = up.http.get(f"/v1/jobs?{query}")
        assert (answer.status_code, query.split("=")[0] in answer.json()["detail"]) == (422, True)
    for body in [{"name": " "}, {"tags": {"a b": ""}}, {"review": "done"}, {"status": "failed"}]:
        answer = up.http.patch("/v1/jobs/any", json=body)
        assert (answer.status_code, next(iter(body)) in answer.json()["detail"]) == (422, True)
