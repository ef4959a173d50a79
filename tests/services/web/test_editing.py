"""The marker editor's limits, and its layout on a phone."""

import pytest
from playwright.sync_api import expect

from tests.services.pipelines import Rig
from tests.services.web.conftest import PATIENCE_MS
from tests.services.web.test_browser import button, choose_shot, type_time
from tests.services.web.test_queue import credits, marked


@pytest.fixture(scope="module")
def editor(up, videos, browser):
    """A job with final credits from 4 s to 5.5 s, and three shots. No test saves to it."""
    job = marked(up, videos, credits(0.9), *[("shot", at, at + 2, {}) for at in (0, 2, 4)])
    with browser.new_page(viewport={"width": 360, "height": 500}) as page:
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{up.url}/#/jobs/{job.id}")
        yield page


@pytest.fixture
def page(editor):
    editor.get_by_role("button", name="End credits: start").click()
    yield editor
    if editor.get_by_label("Unsaved changes").is_visible():
        discard(editor)


def discard(page):
    button(page, "Discard").click()
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()


def test_a_jump_that_would_leave_a_marker_of_one_frame_is_refused(page):
    toast = page.locator(".toast")
    page.locator('.block[data-type="label"]').first.click()  # From 0 s to 1 s.
    page.keyboard.press("Shift+ArrowRight")
    button(page, "Start at the playhead").click()
    expect(toast).to_contain_text("Move its end first")
    page.keyboard.press("i")
    choose_shot(page, 1)
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("o")
    expect(toast).to_contain_text("Move its start first")
    type_time(page, "End", "6")
    expect(toast).to_contain_text("would cover all of the next shot")
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()


def test_up_and_down_step_from_what_was_typed(page):
    start = page.get_by_label("Start time")
    for typed, key, shown in [
        ("3", "ArrowUp", "00:00:03:01"),
        ("soon", "ArrowUp", "soon"),
        ("0:02.5", "ArrowDown", "00:00:02:11"),
    ]:
        start.fill(typed)
        start.press(key)
        expect(start).to_have_value(shown)


def test_stepping_the_end_back_and_forth_keeps_final(page):
    final = page.get_by_label("No story follows")
    for steps, is_final in [("earlier", False), ("later later earlier", True)]:
        for step in steps.split():
            button(page, f"End one frame {step}").click()
        expect(final).to_be_checked(checked=is_final)
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()
    final.uncheck()
    button(page, "End one frame later").click()
    expect(final).not_to_be_checked()


def test_on_a_phone_the_save_bar_covers_no_control_that_was_in_view(page):
    step = button(page, "Start one frame later")
    for edge in ("start", "end"):
        step.evaluate("(button, block) => button.scrollIntoView({block})", edge)
        box = step.bounding_box()
        for _ in range(3):
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.get_by_label("Start time")).to_have_value("00:00:04:03")
        discard(page)


def test_on_a_phone_a_running_job_does_not_scroll_sideways(up, clip, tmp_path, visit):
    about = {"name": "A_long_name_" * 12, "tags": {"k" * 64: "v" * 99}}
    job = up.client.upload(clip, **about, **Rig(tmp_path / "rig").job("pause"))
    try:
        page = visit(f"{up.url}/#/jobs/{job.id}", width=320)
        expect(page.locator(".coverage")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        page.get_by_role("link", name="Jobs", exact=True).click()
        expect(page.get_by_role("link", name=about["name"])).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 320
    finally:
        up.client.cancel(job.id)
