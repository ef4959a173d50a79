"""Rekognition's meanings. Times are frames, at 24 a second."""

import pytest

from tailslate.exports.technical_cues import technical_cues
from tests.analysis.exports.results import STEREO, result_of


def cues(*spans, header=STEREO):
    found = technical_cues(result_of(2400, *spans, header=header))
    return [(cue.type, cue.frames.start, cue.frames.stop) for cue in found]


def test_content_leaves_out_credits_and_silent_black():
    assert cues(
        ("content", 0, 2400),
        ("opening_credits", 100, 200),
        ("black", 480, 504, {"silent_s": [[20, 21]]}),
        ("end_credits", 1800, 2200, {"final": False}),
        ("extra_scene", 2200, 2400),
    ) == [
        ("Content", 0, 100),
        ("OpeningCredits", 100, 200),
        ("Content", 200, 480),
        ("BlackFrames", 480, 504),
        ("Content", 504, 1800),
        ("EndCredits", 1800, 2200),
        ("Content", 2200, 2400),
    ]


def test_black_with_sound_is_content():
    blacks = [("black", 0, 48), ("black", 480, 600), ("black", 2300, 2400)]
    assert cues(("content", 48, 2300), *blacks, ("silence", 540, 700)) == [
        ("Content", 0, 540),
        ("BlackFrames", 540, 600),
        ("Content", 600, 2400),
    ]


def test_black_with_a_tone_between_bars_and_a_slate_is_nothing():
    found = cues(("color_bars", 0, 48), ("black", 48, 96), ("slate", 96, 200))
    assert found == [("ColorBars", 0, 48), ("Slate", 96, 200)]


@pytest.mark.parametrize(
    "header",
    [STEREO.model_copy(update={"sound_tracks": ()}), None],
    ids=["no sound track", "stored by a release that did not listen"],
)
def test_all_black_counts_where_nothing_was_heard(header):
    assert cues(("black", 48, 96), header=header) == [("BlackFrames", 48, 96)]


def test_a_stored_result_with_silence_is_held_to_it():
    assert cues(("black", 48, 96), ("silence", 72, 200), header=None) == [("BlackFrames", 72, 96)]
    assert cues(("black", 48, 96, {"silent_s": []}), header=None) == []


def test_neither_a_sliver_before_credits_nor_a_closing_logo_is_content():
    credits = [("opening_credits", 12, 200), ("end_credits", 1800, 2200, {"final": True})]
    assert cues(("content", 0, 2400), *credits) == [
        ("OpeningCredits", 12, 200),
        ("Content", 200, 1800),
        ("EndCredits", 1800, 2200),
    ]


def test_markers_of_one_meaning_make_one_cue():
    opening = [("recap", 0, 240), ("intro", 240, 480), ("opening_credits", 300, 500)]
    assert cues(("content", 0, 2400), *opening) == [
        ("Content", 0, 240),
        ("OpeningCredits", 240, 500),
        ("Content", 500, 2400),
    ]


@pytest.mark.parametrize("silent_s", ["yes", [[1]], [[2, 1e300]], [[4, 2]], None])
def test_a_correction_with_odd_attributes_is_not_silent(silent_s):
    assert cues(("black", 48, 96, {"silent_s": silent_s})) == []
