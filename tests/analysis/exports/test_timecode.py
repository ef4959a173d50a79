from fractions import Fraction

import pytest
from opentimelineio.opentime import RationalTime

from tailslate.exports.markers import frames
from tailslate.timecode import timecode
from tests.analysis.exports.results import FILM, NTSC, result_of

FEATURE_S = 3 * 3600


@pytest.mark.parametrize("rate", [FILM, NTSC, 2 * NTSC, Fraction(25)], ids=str)
def test_every_frame_of_a_feature_has_the_timecode_that_opentimelineio_gives_it(rate):
    per_second = float(rate)
    wrong = (
        frame
        for frame in range(round(FEATURE_S * rate))
        if timecode(frame, rate) != RationalTime(frame, per_second).to_timecode()
    )
    assert next(wrong, None) is None


def test_drop_frame_keeps_up_with_the_clock_and_film_rate_does_not():
    assert timecode(round(3600 * NTSC), NTSC) == "01:00:00;00"
    assert timecode(round(3600 * FILM), FILM) == "00:59:56:10"


@pytest.mark.parametrize("rate", [FILM, NTSC, 2 * NTSC, Fraction(240), Fraction(1, 2)], ids=str)
def test_a_marker_gives_back_its_frames(rate):
    starts = range(0, 400_000, 899)
    result = result_of(500_000, *(("shot", start, start + 899) for start in starts), rate=rate)
    assert [frames(m, rate) for m in result.markers] == [range(s, s + 899) for s in starts]
