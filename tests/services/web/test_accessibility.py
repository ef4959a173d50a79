"""axe-core's rules on every page, in light on a desktop and in dark on a phone."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tailslate_services.schemas.corrections import Correction, Mark
from tests.services.web.test_browser import button, type_time
from tests.services.web.test_uploads import drop

DESKTOP, PHONE = 1280, 360
# Only these rules depend on the colours or the width, or on what a phone's layout hides.
ON_A_PHONE = ["color-contrast", "scrollable-region-focusable", "link-name", "button-name"]
RUN = """async (options) => {
    await Promise.allSettled(document.getAnimations().map((each) => each.finished));
    const lean = {resultTypes: ["violations"], preload: false, selectors: false};
    const {violations} = await axe.run({...lean, ...options});
    return violations
        .filter(({impact}) => ["serious", "critical"].includes(impact))
        .flatMap(({id, nodes}) => nodes.map((at) => `${id}: ${at.html} ${at.failureSummary}`));
}"""


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": PHONE, "height": 900})
    found = page.evaluate(RUN, {"runOnly": ON_A_PHONE})
    if page.evaluate("document.documentElement.scrollWidth") > PHONE:
        found.append("it is wider than a phone")
    page.emulate_media(color_scheme="light")
    page.set_viewport_size({"width": DESKTOP, "height": 900})
    return found + page.evaluate(RUN, {})


def test_no_page_has_a_serious_fault(up, job, held, visit):
    marks = [
        Correction(
            pipeline="shots", type=type, corrected=Mark(start_s=2, end_s=4, attributes=attributes)
        )
        for type, attributes in [("end_credits", {}), ("speech", {"text": "Accessible"})]
    ]
    up.client.correct(job.id, marks, revision=0)
    page, found = visit(up.url), []

    def check(name, shown, address=None):
        if address:
            page.goto(f"{up.url}/{address}")
        expect(page.locator(shown).first).to_be_visible()
        found.extend(f"{name}: {fault}" for fault in serious_faults(page))

    expect(button(page, "Analyse")).to_be_visible()
    drop(page, {"ready.mp4": b"1", "empty.mp4": b""})
    page.get_by_text("More filters").click()
    check("jobs", ".job-list")
    check("a running job", ".running", f"#/jobs/{held.id}")
    up.client.cancel(held.id)
    check("a stopped job", ".retry")
    page.goto(f"{up.url}/#/jobs/{job.id}")
    type_time(page, "Start", "1")
    page.get_by_text("Where the time went").click()
    expect(page.locator(".gantt")).to_be_visible()
    check("a result", ".save-bar")
    button(page, "Discard").click()
    button(page, "Edit name and tags").click()
    check("name and tags", "dialog")
    check("search", ".hits", "#/search?q=accessible&in=speech")
    check("models", ".models", "#/models")
    check("pools", ".halves", "#/pools")
    button(page, "Edit workers").click()
    page.get_by_label("Maximum").fill("99")
    button(page, "Save").click()
    check("a dialog", "dialog .fault")
    check("the reference", "#set_pool pre", "docs#set_pool")
    assert not found, "\n".join(found)
