"""The web app while its server is frozen, stopped or out of reach, in real Chromium."""

import re
import signal

from playwright.sync_api import expect

from tests.servers import eventually
from tests.services.web.conftest import KEYS
from tests.services.web.test_browser import button, choose_shot, cuts, is_shown, type_time
from tests.services.web.test_keys import enter_key

FAILED = "Failed to load resource"


def signed_in(visit, url):
    enter_key(page := visit(url, expected=FAILED), KEYS["read"])
    return page


def test_a_frozen_server_is_named_and_the_page_carries_on_after_it(keyed, visit):
    def expect_as_time_flies(text):
        def is_said():
            page.clock.fast_forward(31_000)
            return page.get_by_text(text).is_visible()

        eventually(is_said)

    page = signed_in(visit, f"{keyed.url}/#/pools")
    expect(button(page, "Edit workers")).to_be_visible()
    page.clock.install()
    keyed.process.send_signal(signal.SIGSTOP)
    try:
        expect_as_time_flies("These figures may be out of date")
        page.get_by_role("link", name="Models").click()
        expect(button(page, "Edit workers")).to_be_hidden()
        expect_as_time_flies("The server has not answered for 30 seconds")
    finally:
        keyed.process.send_signal(signal.SIGCONT)
    expect(page.get_by_role("heading", name="Models")).to_be_visible()


def test_a_jobs_progress_is_unknown_while_the_server_is_stopped(up, keyed, held, visit):
    page = signed_in(visit, f"{keyed.url}/#/jobs/{held.id}")
    expect(page.get_by_role("heading", name="Analysing")).to_be_visible()
    keyed.kill()
    try:
        expect(page.get_by_role("heading", name="progress is unknown")).to_be_visible()
        up.client.cancel(held.id)
    finally:
        keyed.start()
    expect(page.get_by_role("heading", name="The job was cancelled")).to_be_visible()


def test_a_network_fault_is_not_blamed_on_the_codec_and_frames_load_after_it(up, job, visit):
    page = visit(f"{up.url}/#/models", expected=FAILED)
    page.route(re.compile("/video|/frame"), lambda route: route.abort())
    page.goto(f"{up.url}/#/jobs/{job.id}")
    choose_shot(page, 1)
    still = page.locator(".edge .still").first
    expect(page.locator(".caption")).to_contain_text("The server cannot be reached")
    expect(still).to_have_attribute("data-note", "No frame")
    page.unroute_all(behavior="wait")
    expect(page.locator("video")).to_have_js_property("videoWidth", 160)
    expect(page.locator(".caption")).to_be_hidden()
    expect(still).to_have_attribute("data-note", "")
    assert is_shown(still.locator("img"))


def test_a_save_whose_answer_was_lost_cannot_be_undone_and_is_then_confirmed(up, job, visit):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = visit(f"{up.url}/#/jobs/{job.id}", expected=FAILED)
    choose_shot(page, 1)
    type_time(page, "Start", "1")
    page.route("**/corrections", lose_the_answer)
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("The save is not confirmed")
    expect(button(page, "Undo")).to_be_hidden()
    page.keyboard.press("Control+z")
    page.unroute_all(behavior="wait")
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()
    expect(page.get_by_label("Start time")).to_have_value("00:00:01:00")
    assert (cuts(up, job), up.client.corrections(job.id).revision) == ([1, 4], 1)
