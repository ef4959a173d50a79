import pytest

from tailslate import Marker
from tailslate.evaluation.scoring import TruthSpan, score, total


def label(type, start_s, end_s=float("inf")):
    return TruthSpan(type=type, start_s=start_s, end_s=end_s)


def marker(type, start_s, end_s, confidence=1, **attributes):
    return Marker(
        pipeline="credits",
        type=type,
        start_s=start_s,
        end_s=end_s,
        start_timecode="",
        end_timecode="",
        confidence=confidence,
        attributes=attributes,
    )


def credits(start_s, end_s=100, **more):
    return marker("end_credits", start_s, end_s, **more)


PLAIN = [label("end_credits", 60)]
WITH_SCENE = [label("end_credits", 60, 90), label("extra_scene", 90)]


def test_exact_markers_have_no_fault():
    scored = score(WITH_SCENE, [credits(60, 90), marker("extra_scene", 90, 100)], 100)
    assert (scored.faults, scored.credits_found_s, scored.scenes_kept) == ([], 30, 1)


@pytest.mark.parametrize(
    ("start_s", "error_s", "lost_s", "faults"),
    [
        (54, -2, 2, ["start", "story_lost"]),
        (55.2, -0.8, 0.8, ["story_lost"]),
        (55.5, -0.5, 0.5, []),
        (56.5, 0, 0, []),
        (59, 0, 0, []),
        (61, 1, 0, []),
        (61.5, 1.5, 0, ["start"]),
    ],
)
def test_the_start_may_fall_anywhere_in_the_black_before_it(start_s, error_s, lost_s, faults):
    labels = [*PLAIN, label("black", 58, 60), label("either", 56, 58)]
    scored = score(labels, [credits(start_s)], 100)
    assert (scored.start_error_s, scored.story_lost_s, scored.faults) == (error_s, lost_s, faults)


def test_credits_marked_final_lose_whatever_follows():
    assert score(WITH_SCENE, [credits(60, 90, final=False)], 100).story_lost_s == 0
    assert score(WITH_SCENE, [credits(60, 90, final=True)], 100).story_lost_s == 10
    assert score(WITH_SCENE[:1], [credits(60, 90, final=True)], 100).story_lost_s == 10


@pytest.mark.parametrize(("start_s", "kept"), [(92, 1), (93, 0), (80, 1), (79, 0)])
def test_a_scene_is_kept_by_a_marker_that_covers_it_and_little_else(start_s, kept):
    assert score(WITH_SCENE, [marker("extra_scene", start_s, 100)], 100).scenes_kept == kept


def test_a_logo_may_be_skipped_but_is_no_scene():
    labels = [label("end_credits", 60, 90), label("either", 90)]
    skipped = score(labels, [credits(60, final=True)], 100)
    assert (skipped.faults, skipped.reported_s) == ([], 30)
    offered = score(labels, [credits(60, 90), marker("extra_scene", 90, 100)], 100)
    assert offered.faults == ["false_scene"]


def test_finding_nothing_is_right_only_where_there_is_nothing():
    assert score([], [marker("opening_credits", 0, 9)], 100).faults == []
    assert score(PLAIN, [], 100).faults == ["start", "credits_missed"]
    assert score([], [credits(90)], 100).faults == ["story_lost"]


def test_a_label_may_run_past_the_end_but_not_start_there():
    assert score([label("end_credits", 60, 101), label("black", 100.2)], [], 100).credits_s == 40
    with pytest.raises(ValueError, match="from 600 s, but the video ends at 100 s"):
        score([label("end_credits", 600)], [], 100)


def test_totals_pool_the_seconds_and_count_what_a_review_would_catch():
    scores = [
        score(PLAIN, [credits(60, confidence=0.8)], 100),
        score(PLAIN, [credits(60, 80), credits(80, confidence=0.7)], 100),
        score(PLAIN, [credits(40, confidence=0.5)], 100),
        score(WITH_SCENE, [], 100),
        score([], [], 100),
    ]
    assert total(scores, 0.8).model_dump() == {
        "titles": 5,
        "titles_with_credits": 4,
        "starts_within_1s": 2,
        "f1": round(2 * 120 / (150 + 140), 4),
        "scenes": 1,
        "scenes_kept": 0,
        "false_scenes": 0,
        "titles_losing_story": 1,
        "titles_wrong": 2,
        "review_below": 0.8,
        "titles_to_review": 2,
        "titles_wrong_in_review": 1,
    }
    assert total([], 0.8).f1 is None
