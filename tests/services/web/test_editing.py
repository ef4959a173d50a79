"""The marker editor's limits, and its layout on a phone."""

import pytest
from playwright.sync_api import expect

from tests.services.pipelines import Rig
from tests.services.web.test_browser import button, choose_shot, type_time
from tests.services.web.test_queue import credits, marked


@pytest.fixture(scope="module")
def address(up, videos):
    """Of a job with final credits from 4 s to 5.5 s, and three shots. No test saves to it."""
    shots = [("shot", at, at + 2, {}) for at in (0, 2, 4)]
    return f"{up.url}/#/jobs/{marked(up, videos, credits(0.9), *shots).id}"


def test_a_jump_that_would_leave_a_marker_of_one_frame_is_refused(address, visit):
    page = visit(f"{address}?at=5.75")
    toast = page.locator(".toast")
    button(page, "Start at the playhead").click()
    expect(toast).to_contain_text("Move its end first")
    page.keyboard.press("i")
    expect(page.get_by_label("Start time")).to_have_value("00:00:04:00")
    choose_shot(page, 2)
    type_time(page, "Start", "1")
    expect(toast).to_contain_text("would cover all of the previous shot")
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()
    page.goto(f"{address}?at=1")
    expect(page.get_by_label("Position")).to_contain_text("00:00:01:00")
    page.keyboard.press("o")
    expect(toast).to_contain_text("Move its start first")
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()


def test_up_and_down_step_from_what_was_typed(address, visit):
    start = visit(address).get_by_label("Start time")
    for typed, key, shown in [
        ("3", "ArrowUp", "00:00:03:01"),
        ("0:02.5", "ArrowDown", "00:00:02:11"),
        ("soon", "ArrowUp", "soon"),
    ]:
        start.fill(typed)
        start.press(key)
        expect(start).to_have_value(shown)


def test_stepping_the_end_back_and_forth_keeps_final(address, visit):
    page = visit(address)
    final = page.get_by_label("No story follows")
    for steps, is_final in [("earlier", False), ("later later earlier", True)]:
        for step in steps.split():
            button(page, f"End one frame {step}").click()
        expect(final).to_be_checked(checked=is_final)
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()
    final.uncheck()
    button(page, "End one frame later").click()
    expect(final).not_to_be_checked()


def test_on_a_phone_the_save_bar_covers_no_control_that_was_in_view(address, visit):
    page = visit(address, width=360)
    page.set_viewport_size({"width": 360, "height": 500})
    step = button(page, "Start one frame later")
    for edge in ("start", "end"):
        step.evaluate("(button, block) => button.scrollIntoView({block})", edge)
        box = step.bounding_box()
        for _ in range(3):
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.get_by_label("Start time")).to_have_value("00:00:04:03")
        button(page, "Discard").click()
        expect(page.get_by_label("Unsaved changes")).to_be_hidden()


def test_on_a_phone_a_running_job_does_not_scroll_sideways(up, clip, tmp_path, visit):
    about = {"name": "A_long_name_" * 12, "tags": {"k" * 64: "v" * 99}}
    job = up.client.upload(clip, **about, **Rig(tmp_path / "rig").job("pause"))
    try:
        page = visit(f"{up.url}/#/jobs/{job.id}", width=320)
        expect(page.locator(".coverage")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.get_by_role("link", name="All jobs").click()
        expect(page.get_by_role("link", name=about["name"])).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
    finally:
        up.client.cancel(job.id)
