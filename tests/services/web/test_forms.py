"""Forms' refusals, dialogs and the focus, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tailslate_services.db import pools
from tailslate_services.schemas.corrections import Correction, Mark
from tests.services.web.test_browser import button, choose_shot, save, type_time


@pytest.fixture
def overrides(up, db):
    """Gives the workers' overrides, which are undone afterwards."""
    before = pools.operator_settings(db).overrides["workers"]
    yield lambda: up.client.pools().pools[0].overrides
    pools.change_settings(db, "workers", before, None)


def expect_fault(field, words):
    expect(field).to_have_accessible_description(re.compile(re.escape(words)))
    expect(field).to_have_attribute("aria-invalid", "true")


def test_each_fault_of_a_policy_is_beside_its_field_even_a_folded_one(up, overrides, visit):
    page, before = visit(f"{up.url}/#/pools", width=360), overrides()
    button(page, "Edit workers").click()
    minimum, maximum, growth = map(page.get_by_label, ["Minimum", "Maximum", "Largest growth"])
    page.get_by_text("Targets and steps").click()
    growth.fill("1")
    page.get_by_text("Targets and steps").click()
    maximum.fill("99")
    button(page, "Save").click()
    expect_fault(maximum, "Enter a whole number from 0 to 2.")
    expect_fault(growth, "Enter a number above 1")
    expect(maximum).to_be_focused()

    maximum.fill("0")
    page.get_by_text("Targets and steps").click()
    button(page, "Save").click()
    expect(growth).to_be_focused()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_be_in_viewport(ratio=0.99)

    growth.fill("2")
    button(page, "Save").click()
    expect_fault(maximum, "from the minimum, 1, to 2.")
    expect(minimum).not_to_have_attribute("aria-invalid", "true")
    assert overrides() == before


def test_a_pool_is_edited_under_a_lower_ceiling_and_reset_only_when_confirmed(
    up, db, overrides, visit
):
    pools.change_settings(db, "workers", {"maximum": 9}, None)  # As an earlier run allowed.
    page = visit(f"{up.url}/#/pools")
    button(page, "Edit workers").click()
    expect(page.get_by_role("dialog")).to_contain_text("from 0 to 2, not the 9 set before")
    page.get_by_label("Drain (s)").fill("7")
    button(page, "Save").click()
    expect(page.locator("dialog")).to_have_count(0)
    expect(button(page, "Edit workers")).to_be_focused()

    button(page, "Edit workers").click()
    button(page, "Reset policy").click()
    question = page.get_by_role("dialog", name="Reset the policy")
    expect(question).to_contain_text("Maximum, Drain (s)")
    button(question, "Cancel").click()
    assert overrides() == {"maximum": 9, "drain_s": 7}
    button(page, "Reset policy").click()
    button(question, "Reset").click()
    expect(page.locator("dialog")).to_have_count(0)
    assert overrides() == {}


def test_what_the_api_refuses_of_a_job_is_beside_its_field(up, clip, visit):
    page = visit(up.url, expected="422")
    url = page.get_by_label("Video URL")
    url.fill("film.mp4")
    button(page, "Analyse").click()
    expect_fault(url, "must be a URL")

    url.fill(str(clip))
    page.get_by_role("checkbox", name="Speech").first.check()
    options = page.locator("details", has=page.get_by_label("Language"))
    options.get_by_text("Options").click()
    page.get_by_label("Language").fill("Klingon")
    options.get_by_text("Options").click()
    button(page, "Analyse").click()
    expect_fault(page.get_by_label("Language"), "language")
    expect(page.get_by_label("Language")).to_be_focused()


def test_back_closes_a_dialog_and_the_focus_outlasts_skip_and_save(up, job, visit):
    credits = Correction(pipeline="shots", type="end_credits", corrected=Mark(start_s=2, end_s=4))
    up.client.correct(job.id, [credits], revision=0)
    page = visit(f"{up.url}/#/models")
    page.goto(f"{up.url}/#/jobs/{job.id}")
    page.get_by_role("button", name="Skip credits").press("Enter")
    expect(button(page, "Play")).to_be_focused()

    choose_shot(page, 1)
    type_time(page, "Start", "1")
    save(page)
    expect(page.get_by_label("Start time")).to_be_focused()

    button(page, "Delete job").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Models")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("main")).to_be_focused()
