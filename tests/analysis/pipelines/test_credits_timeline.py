"""The parts of `credits` that need no model: motion, the sequence model and stored observations."""

from fractions import Fraction

import pytest

from tailslate import Span, Video
from tailslate.lettering.lines import Box
from tailslate.pipelines.credits.evidence import Evidence, Link, Shows
from tailslate.pipelines.credits.motion import Lettering, rise
from tailslate.pipelines.credits.observation import DetailLevel, Observation
from tailslate.pipelines.credits.timeline import Timeline
from tailslate.video import Chapter


def page(shift, widths=(0.3, 0.5, 0.2, 0.4)):
    """Centred lines in a script that cannot be read, moved up by `shift`."""
    boxes = [
        Box(0.5 - width / 2, 0.4 + row / 8 - shift, 0.5 + width / 2, 0.45 + row / 8 - shift)
        for row, width in enumerate(widths)
    ]
    return Lettering(tuple(boxes), ("",) * len(boxes))


def test_a_roll_is_followed_by_the_outlines_of_its_lines():
    assert rise(page(0), page(0.3)) == pytest.approx(0.3)
    assert rise(page(0), page(0.005)) == 0
    assert rise(page(0.3), page(0)) is None
    assert rise(page(0), page(0, widths=(0.6, 0.1, 0.7, 0.8))) is None


def timeline(*parts, chapters=()):
    """Each part is its seconds, what it shows and its odds. A frame stands for each second."""
    rows = [(shows, odds) for seconds, shows, odds in parts for _ in range(seconds)]
    frames = [
        Evidence(
            time=time,
            shows=shows,
            flat=shows in (Shows.CARD, Shows.NOTHING),
            link=Link.NONE,
            seconds=1,
            around=Span(time, time + 1),
            speech_s=0,
            odds=odds,
            weight_s=1,
            lacks=None,
        )
        for time, (shows, odds) in enumerate(rows)
    ]
    video = Video.model_construct(time_base=Fraction(1), span=Span(0, len(rows)), chapters=chapters)
    return Timeline(video, frames)


STORY = (100, Shows.PICTURE, 0)


def test_a_notice_is_credits_only_among_them():
    notice, credits = (4, Shows.CARD, -3), (12, Shows.CARD, 3)
    assert timeline(STORY, notice, credits, notice, credits).blocks == [range(104, 132)]


def test_a_long_epilogue_after_the_credits_is_a_scene():
    found = timeline(STORY, (12, Shows.CARD, 3), (25, Shows.CARD, -3))
    assert (found.blocks, found.scenes) == ([range(100, 112)], [range(112, 137)])


def test_two_seconds_of_picture_in_flat_credits_are_a_scene():
    credits = (12, Shows.CARD, 3)
    found = timeline(STORY, credits, (2, Shows.PICTURE, 0), credits)
    assert (found.blocks, found.scenes) == ([range(100, 112), range(114, 126)], [range(112, 114)])


def test_thin_evidence_is_reported_as_doubt_unless_a_chapter_confirms_it():
    card = (3, Shows.CARD, 1.2)
    alone = timeline(STORY, card)
    assert (alone.blocks, alone.doubtful().time // 10) == ([], 10)
    named = timeline(STORY, card, chapters=(Chapter("End Credits", Span(100, 103)),))
    assert (named.blocks, named.doubtful()) == ([range(100, 103)], None)
    for title in ("Post-credits scene", "Happy Ending"):
        assert not timeline(STORY, card, chapters=(Chapter(title, Span(100, 103)),)).blocks


def test_a_chapter_alone_makes_no_credits():
    found = timeline(STORY, (20, Shows.CARD, -3), chapters=(Chapter("Credits", Span(90, 120)),))
    assert (found.blocks, found.doubtful()) == ([], None)


def test_an_observation_that_the_first_release_stored_opens():
    stored = """{"depth": "survey", "thumbnail": "00", "solid": 0.01, "inked": true,
        "boxes": [[0.1, 0.4, 0.9, 0.5]], "lines": [[[0.1, 0.4, 0.9, 0.5], "Directed by", 14.2]],
        "appearance": [0.9, 0.0, 0.1, 0.0, 0.0]}"""
    seen = Observation.model_validate_json(stored)
    assert (seen.detail, seen.lines[0].text) == (DetailLevel.SURVEY, "Directed by")
