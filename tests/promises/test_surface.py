import pytest

from tests.promises.surface import SURFACES, recorded


@pytest.fixture(scope="module", params=SURFACES)
def then_and_now(request):
    return recorded(request.param), set(SURFACES[request.param]())


def test_nothing_that_was_offered_is_gone(then_and_now):
    then, now = then_and_now
    assert sorted(line for line in then - now if not line.endswith(" required")) == []


def test_nothing_old_requires_more_than_it_did(then_and_now):
    then, now = then_and_now
    demands = [line for line in now - then if line.endswith(" required")]
    assert sorted(line for line in demands if line.rpartition(" (")[0] in then) == []


def test_what_is_new_was_made_public_on_purpose(then_and_now):
    then, now = then_and_now
    assert sorted(now - then) == [], "if these are meant to last, run `python -m tests.promises`"
