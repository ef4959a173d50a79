"""The web app on an API that has keys, in real Chromium."""

import json

from playwright.sync_api import expect

from tests.services.web.conftest import KEYS
from tests.services.web.test_browser import button, choose_shot, download, is_shown, type_time
from tests.services.web.test_uploads import drop, look_for_shots

REFUSED = "status of 40"


def enter_key(page, key):
    page.get_by_role("dialog").get_by_label("API key").fill(key)
    page.keyboard.press("Enter")


def test_the_app_asks_for_a_key_and_a_sign_out_leaves_nothing(keyed, job, visit):
    page, urls = visit(f"{keyed.url}/#/jobs/{job.id}", expected=REFUSED), []
    page.on("request", lambda request: urls.append(request.url))
    for typed, prompt in [("wrong", "needs a key"), (KEYS["read"], "not valid")]:
        expect(page.get_by_role("dialog")).to_contain_text(prompt)
        enter_key(page, typed)
    choose_shot(page, 1)
    assert is_shown(page.locator(".edge img").first)
    expect(page.locator("video")).to_have_js_property("videoWidth", 160)
    assert json.loads(download(page, "JSON")[1])["markers"]
    assert KEYS["read"] not in " ".join([*urls, json.dumps(page.context.cookies())])

    def statuses():
        """Through the browser's cache, as the next person would ask."""
        return page.evaluate(
            "all => Promise.all(all.map(async each => (await fetch(each)).status))", media
        )

    media = [f"v1/jobs/{job.id}/video", page.locator(".edge img").first.get_attribute("src")]
    assert statuses() == [200, 200]
    type_time(page, "Start", "1")
    button(page, "Forget the API key").click()
    expect(page.get_by_role("dialog")).to_contain_text("discards unsaved changes to 1 job")
    button(page, "Sign out").click()
    expect(page.get_by_role("dialog")).to_contain_text("needs a key")
    assert statuses() == [401, 401]

    enter_key(page, KEYS["submit"])
    choose_shot(page, 1)
    expect(page.get_by_label("Start time")).to_have_value("00:00:02:00")
    expect(page.get_by_label("Unsaved changes")).to_be_hidden()


def test_an_upload_asks_for_a_higher_scope_and_a_typo_keeps_the_good_key(keyed, visit):
    page = visit(keyed.url, expected=REFUSED)
    prompt = page.get_by_role("dialog")
    enter_key(page, KEYS["read"])
    look_for_shots(page)
    drop(page, {"scoped.mp4": b"1"})
    button(page, "Analyse").click()
    expect(prompt).to_contain_text("needs a key with the scope submit")
    for typed, fault in [("typo", "not valid"), (KEYS["read"], "has the scope read, not submit")]:
        enter_key(page, typed)
        expect(prompt.get_by_role("alert")).to_contain_text(fault)
    button(prompt, "Cancel").click()
    expect(page.get_by_role("list", name="Uploads")).to_contain_text("scope submit")
    assert page.evaluate("Object.values(sessionStorage)") == [KEYS["read"]]

    button(page, "Retry scoped.mp4").click()
    enter_key(page, KEYS["submit"])
    expect(page.get_by_role("heading", name="scoped.mp4")).to_be_visible()
    button(page, "Delete job").click()
    button(page, "Delete").click()
    expect(prompt).to_contain_text("needs a key with the scope admin")
    enter_key(page, KEYS["admin"])
    expect(page.get_by_role("heading", name="New job")).to_be_visible()
