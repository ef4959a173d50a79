"""The web app, in real Chromium."""

import re
from fractions import Fraction

from playwright.sync_api import expect

from tailslate.timecode import timecode
from tailslate_services.schemas.corrections import Correction, Mark
from tests.films import film
from tests.servers import eventually
from tests.services.pipelines import Rig

MARKUP = "<img src=x onerror=alert(1)>"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def type_time(page, edge, text):
    page.get_by_label(f"{edge} time").fill(text)
    page.keyboard.press("Enter")


def save(page, name="Save"):
    button(page, name).click()
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()


def download(page, format):
    button(page, "Export").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=re.compile(f"^{format} ")).click()
    return started.value.suggested_filename, started.value.path().read_text()


def choose_shot(page, index):
    page.locator('.block[data-type="shot"]').nth(index).click()


def cuts(up, job):
    markers = up.client.result(job.id).markers
    assert [m.end_s for m in markers[:-1]] == [m.start_s for m in markers[1:]]
    return [marker.start_s for marker in markers[1:]]


def is_shown(image):
    return eventually(lambda: image.evaluate("image => image.complete && image.naturalWidth"))


def test_a_film_is_uploaded_skipped_and_corrected(up, models, sample, visit):
    page = visit(up.url)
    page.locator("[type=file]").set_input_files(sample)
    button(page, "Analyse").click()
    expect(page.locator("progress[aria-label=Analysis][value^='0.']")).to_be_visible()
    expect(page.get_by_text("Succeeded")).to_be_visible()
    expect(page.get_by_label("Start time")).to_have_value("00:00:43:00")
    expect(page.get_by_role("img", name="Score")).to_be_visible()
    assert is_shown(page.locator(".boundary img").first)

    button(page, "Play").click()
    eventually(lambda: page.locator("video").evaluate("video => video.currentTime") > 43.2)
    button(page, "Pause").click()
    page.get_by_role("button", name="Skip credits").click()
    assert 67 <= page.locator("video").evaluate("video => video.currentTime") <= 68.1
    expect(page.get_by_role("button", name="Skip credits")).to_be_hidden()

    page.get_by_role("button", name="End credits: start").click()
    button(page, "Add marker").click()
    expect(page.get_by_text("on such a marker already")).to_be_visible()
    type_time(page, "Start", "00:00:45:11")
    button(page, "Start one frame later").click()
    save(page)
    assert download(page, "EDL") == ("sample.edl", "45.500 67.000 3\n")
    assert download(page, "HTML")[1].count("data:image/jpeg") == 7


def test_shots_are_dragged_cut_and_joined_and_leave_no_gap(up, job, visit):
    page = visit(f"{up.url}/#/jobs/{job.id}")
    choose_shot(page, 1)
    grip, sheet = page.get_by_label("Start boundary").bounding_box(), page.locator(".sheet")
    x, y = grip["x"] + grip["width"] / 2, grip["y"] + grip["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - sheet.bounding_box()["width"] / 6, y, steps=4)
    page.mouse.up()
    save(page)
    assert cuts(up, job) == [1, 4]

    choose_shot(page, 2)
    button(page, "Add marker").click()
    choose_shot(page, 1)
    page.keyboard.press("Delete")
    save(page)
    assert cuts(up, job) == [4, 5]

    page.get_by_role("button", name="Shot Removed").click()
    button(page, "Restore what was detected").click()
    page.get_by_label("End boundary").press("ArrowLeft")
    page.keyboard.press("Control+z")
    save(page)
    assert cuts(up, job) == [2, 4, 5]


def test_the_second_of_two_editors_is_told_and_neither_edit_is_lost(up, job, visit):
    first, second = (visit(f"{up.url}/#/jobs/{job.id}", expected="412") for _ in range(2))
    choose_shot(first, 0)
    choose_shot(second, 2)
    type_time(first, "Start", "0.5")
    type_time(second, "Start", "0:04.5")
    save(first)
    button(second, "Save").click()
    expect(second.get_by_role("alert")).to_contain_text("Shot: 00:00:00:12 to 00:00:02:00")
    assert cuts(up, job) == [2, 4]
    save(second, "Add mine")
    assert [marker.start_s for marker in up.client.result(job.id).markers] == [0.5, 2, 4.5]


def test_two_editors_who_move_different_cuts_keep_both(up, job, visit):
    first, second = (visit(f"{up.url}/#/jobs/{job.id}", expected="412") for _ in range(2))
    for page, edge, to in [(first, "Start", "1"), (second, "End", "5")]:
        choose_shot(page, 1)
        type_time(page, edge, to)
    save(first)
    button(second, "Save").click()
    save(second, "Add mine")
    assert cuts(up, job) == [1, 5]


def test_the_second_shot_takes_the_place_of_a_removed_first_one(up, job, visit):
    page = visit(f"{up.url}/#/jobs/{job.id}")
    choose_shot(page, 0)
    page.keyboard.press("Delete")
    choose_shot(page, 0)
    expect(page.get_by_label("Start time")).to_have_value("00:00:00:00")
    save(page)
    assert [(m.start_s, m.end_s) for m in up.client.result(job.id).markers] == [(0, 4), (4, 6)]

    page.get_by_role("button", name="Shot Removed").click()
    button(page, "Restore what was detected").click()
    save(page)
    assert up.client.corrections(job.id).corrections == []


def test_a_shot_that_a_program_removed_is_restored(up, job, visit):
    removal = Correction(pipeline="shots", type="shot", detected=Mark(start_s=2, end_s=4))
    up.client.correct(job.id, [removal], revision=0)
    assert cuts(up, job) == [4]
    page = visit(f"{up.url}/#/jobs/{job.id}")
    page.get_by_role("button", name="Shot Removed").click()
    button(page, "Restore what was detected").click()
    save(page)
    assert cuts(up, job) == [2, 4]


def test_names_and_words_are_shown_as_text_and_can_be_searched(up, clip, visit):
    job = up.client.wait(up.client.upload(clip, pipelines=["shots"], name=MARKUP).id)
    line = Mark(start_s=1, end_s=5, attributes={"text": f"Zoë {MARKUP}"})
    up.client.correct(
        job.id, [Correction(pipeline="shots", type="text", corrected=line)], revision=0
    )
    page = visit(up.url)
    page.get_by_role("link", name=MARKUP).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    page.get_by_label("Search markers").fill("zoe")
    expect(page.locator(".found .grow")).to_have_text([f"Zoë {MARKUP}"])

    page.locator(".found button").click()
    page.get_by_role("textbox", name="Text").fill("Zoë")
    page.keyboard.press("Enter")
    save(page)
    assert up.client.corrections(job.id).corrections[0].corrected.attributes == {"text": "Zoë"}


def test_a_video_that_the_browser_cannot_play_is_shown_frame_by_frame(up, videos, visit):
    job = up.client.wait(up.client.upload(film(videos / "old.avi", 4), pipelines=["shots"]).id)
    page = visit(f"{up.url}/#/jobs/{job.id}")
    expect(page.get_by_text("This browser cannot play this video")).to_be_visible()
    button(page, "Next frame").click()
    frame = page.get_by_alt_text("The frame at the playhead")
    expect(frame).to_have_attribute("src", f"v1/jobs/{job.id}/frame?at_s=0.042&size=1280")
    assert is_shown(frame)


def test_a_job_is_cancelled_in_the_list_and_retried_on_its_page(up, clip, tmp_path, visit):
    rig = Rig(tmp_path / "rig")
    up.client.upload(clip, name="Held", tags={"batch": "7"}, **rig.job("pause"))
    page = visit(up.url)
    page.get_by_text("More filters").click()
    page.get_by_label("Filter by tag").fill("batch=7")
    button(page, "Cancel Held").click()
    expect(page.locator(".job-list .badge")).to_have_text(["Cancelled"])
    page.get_by_label("Failed").check()
    expect(page.get_by_text("No job matches")).to_be_visible()
    page.get_by_label("Cancelled").check()
    page.get_by_role("link", name="Held").click()
    rig.go()
    button(page, "Retry").click()
    expect(page.get_by_text("Succeeded")).to_be_visible()


def test_another_site_cannot_use_a_keyless_api(up, job, browser):
    attempts = """async (job) => {
        await fetch(`${job}/cancel`, {method: "POST", mode: "no-cors"}).catch(() => {});
        await Object.assign(new Image(), {src: `${job}/frame?at_s=0`}).decode().catch(() => {});
    }"""
    with browser.new_page() as page:
        page.goto(f"http://localhost:{up.settings['port']}/healthz")  # By this name, another site.
        page.evaluate(attempts, f"{up.url}/v1/jobs/{job.id}")
    for operation in ("cancel_job", "get_frame"):
        assert up.metric(
            f'tailslate_http_request_seconds_count{{operation="{operation}",status="403"}}'
        )


def test_the_app_writes_and_reads_the_timecodes_of_the_exports(up, visit):
    page, frames = visit(up.url), [*range(0, 700_000, 899), 1798, 1799, 1800, 17981, 17982]
    both_ways = """async ([frame_rate, frames]) => {
        const time = new (await import("/web/job/timebase.js")).Timebase({frame_rate});
        const labels = frames.map((frame) => time.timecode(frame / time.rate));
        return [labels, labels.map((label) => Math.round(time.parse(label) * time.rate))];
    }"""
    for rate in ["24/1", "24000/1001", "30000/1001", "60000/1001"]:
        labels = [timecode(frame, Fraction(rate)) for frame in frames]
        assert page.evaluate(both_ways, [rate, frames]) == [labels, frames], rate
