"""`tailslate analyze --format html`."""

import pytest

from tailslate.exports import EXPORTS, page
from tests.analysis.exports.results import AWKWARD_TEXT, broadcast, result_of
from tests.services.processes import run


def test_the_page_shows_the_timeline_and_frames_and_loads_nothing(models, sample, tmp_path, visit):
    done = run("analyze", sample, "--format", "html", "-o", path := tmp_path / "page.html")
    assert done.returncode == 0, done.stderr
    shown = visit(path.as_uri())
    assert shown.locator(".lane i").count() == 2
    images = shown.locator("img").evaluate_all("all => all.map(each => each.naturalWidth)")
    assert images == [page.STILL_SIZE] * 7
    assert "://" not in path.read_text()


def test_names_and_words_stay_text(tmp_path, visit):
    name, kind = "</title><i>.mp4", '"><b>'
    result = broadcast()
    result.markers.extend(result_of(480, (kind, 0, 24)).markers)
    (path := tmp_path / "page.html").write_text(EXPORTS["html"].render(result, name))
    shown = visit(path.as_uri())
    assert (shown.title(), shown.locator("h1").inner_text()) == (name, name)
    assert {AWKWARD_TEXT.replace("\r", ""), kind} <= set(shown.locator("td").all_text_contents())


@pytest.mark.parametrize(
    ("span", "times"), [((24, 48), [0.958, 1, 1.958, 2]), ((0, 96), [0, 3.958])]
)
def test_each_boundary_has_the_frames_on_its_sides(span, times):
    assert page.still_times(result_of(96, ("end_credits", *span), ("shot", 10, 20))) == times
