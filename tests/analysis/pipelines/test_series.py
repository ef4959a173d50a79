"""With `SPARSE`, only the first and last 10 s are decoded densely, as in a full-length episode."""

import pytest

from tailslate import Analyzer, PipelineError
from tailslate.engine.registry import load_pipelines
from tailslate.pipelines.series import season as comparison
from tests.episodes import CREDITS, INTRO, Piece, episode, found, montage

SPARSE = {"head_s": 10, "tail_s": 10}
FIXED_KEYFRAMES = "keyint=24:scenecut=0"

both_ways = pytest.mark.parametrize("options", [{}, SPARSE], ids=["dense", "sparse"])


@pytest.fixture
def analyze(tmp_path):
    """Takes episodes' paths, or the pieces to render them from."""

    async def run(episodes, options=SPARSE, **encoding):
        paths = [
            episode(tmp_path / f"{number}.mkv", each, **encoding) if type(each) is list else each
            for number, each in enumerate(episodes)
        ]
        async with Analyzer({"series": options}, cache_dir=tmp_path / "cache") as analyzer:
            return await analyzer.analyze_season(paths)

    return run


def with_intro(scene, at_s, *intro):
    return [Piece(scene, at_s), *(intro or [INTRO]), Piece(scene, 28, 60)]


@both_ways
async def test_a_season_has_its_parts_and_its_recurring_ending_is_none(analyze, season, options):
    paths, markers = season
    assert [found(result) for result in await analyze(paths, options)] == markers


async def test_an_episode_is_decoded_once_and_gains_from_later_ones(analyze, season):
    paths, markers = season
    (alone,) = await analyze(paths[:1])
    assert (alone.markers, "no other episode" in alone.warnings[0]) == ([], True)
    assert 240 < alone.stats.frames_decoded < 73 * 12 / 2

    first, second = await analyze(paths[:2])
    assert (found(first), first.warnings) == (markers[0], [])
    assert first.stats.frames_decoded == 1 < second.stats.frames_decoded


@both_ways
async def test_an_intro_may_be_dubbed_silent_letterboxed_or_shortened(analyze, tmp_path, options):
    episodes = [
        with_intro(1, 14),
        with_intro(2, 17.5, INTRO._replace(tune=7)),
        episode(tmp_path / "mute.mkv", with_intro(3, 13), volume=None, bars=12),
        episode(tmp_path / "quiet.mkv", with_intro(4, 16, Piece(900, 7)), volume=0.2),
    ]
    assert [found(result) for result in await analyze(episodes, options)] == [
        [("intro", 14, 26)],
        [("intro", 17.5, 29.5)],
        [("intro", 13, 25)],
        [("intro", 16, 23)],
    ]


async def test_an_intro_may_change_or_lose_its_middle(analyze):
    new, abridged = Piece(902, 15), [Piece(902, 3), Piece(902, 6, 9)]
    episodes = [with_intro(1, 1), with_intro(2, 2), with_intro(3, 3, new), with_intro(4, 4, new)]
    results = await analyze([*episodes, with_intro(5, 5, *abridged)], {})
    assert [found(result)[0][1:] for result in results] == [
        (1, 13),
        (2, 14),
        (3, 18),
        (4, 19),
        (5, 14),
    ]


@both_ways
async def test_the_same_music_under_other_scenes_is_no_intro(analyze, options):
    episodes = [with_intro(n, 12, Piece(10 + n, 15, tune=7)) for n in (1, 2)]
    assert [result.markers for result in await analyze(episodes, options)] == [[], []]


@both_ways
async def test_music_that_runs_over_the_story_takes_none_of_it(analyze, options):
    episodes = [
        [Piece(n, at_s), Piece(n, 4, 30, 7), INTRO, Piece(n, 4, 45, 8), Piece(n, 25, 60)]
        for n, at_s in [(1, 11), (2, 13)]
    ]
    results = await analyze(episodes, options)
    assert [found(result) for result in results] == [[("intro", 15, 27)], [("intro", 17, 29)]]


async def test_sound_places_an_intro_whose_keyframes_ignore_its_cuts(analyze):
    results = await analyze([with_intro(1, 14.5), with_intro(2, 17)], x264=FIXED_KEYFRAMES)
    assert [found(result) for result in results] == [[("intro", 14.5, 26.5)], [("intro", 17, 29)]]


async def test_a_chapter_places_edges_that_nothing_else_can_but_makes_no_marker(analyze, tmp_path):
    plain = {"volume": None, "x264": FIXED_KEYFRAMES}
    chapters = [("Recap", 0, 15), ("Opening", 15, 27), ("Part A", 27, 55)]
    chaptered = episode(tmp_path / "chaptered.mkv", with_intro(1, 15), chapters=chapters, **plain)
    results = await analyze([chaptered, with_intro(2, 17)], **plain)
    assert [found(result) for result in results] == [[("intro", 15, 27)], [("intro", 17, 29)]]

    unaided, _ = await analyze([with_intro(1, 15), with_intro(2, 17)], **plain)
    assert found(unaided) == [("intro", 16, 26)], "in doubt, the edges move inwards"


async def test_a_video_with_one_keyframe_is_still_sampled(analyze):
    results = await analyze([with_intro(1, 14), with_intro(2, 18)], x264="keyint=999:scenecut=0")
    assert [found(result) for result in results] == [[("intro", 14, 26)], [("intro", 18, 30)]]


async def test_a_cold_open_may_be_most_of_an_episode_but_a_replayed_ending_is_no_intro(analyze):
    late = [Piece(2, 90), INTRO, Piece(2, 22, 90)]
    results = await analyze([with_intro(1, 0.5), late])
    assert [found(result) for result in results] == [[("intro", 0.5, 12.5)], [("intro", 90, 102)]]

    results = await analyze([late, with_intro(1, 0.5)])
    assert [result.markers for result in results] == [[], []]


async def test_a_flashback_is_neither_intro_nor_recap(analyze):
    flashback = [Piece(3, 5), Piece(1, 14, 60), Piece(3, 30, 60)]
    results = await analyze([with_intro(1, 2), with_intro(2, 4), flashback], {})
    assert [found(result) for result in results] == [[("intro", 2, 14)], [("intro", 4, 16)], []]


async def test_the_story_that_a_montage_was_cut_from_is_not_one(analyze):
    """The recap has three nearby shots from the end, and the story resumes in the last."""
    first = [Piece(1, 44)]
    second = [*montage(60, (1, 9), (1, 30), (1, 36), (1, 39)), Piece(1, 40, 44)]
    results = await analyze([first, second], {})
    assert [found(result) for result in results] == [[], [("recap", 0, 8)]]


async def test_two_copies_of_an_episode_are_not_each_others_intro(analyze, tmp_path):
    pieces = [Piece(1, 30), CREDITS]
    copy = episode(tmp_path / "copy.mkv", pieces, volume=0.5)
    assert [result.markers for result in await analyze([pieces, copy, copy], {})] == [[], [], []]


async def test_a_video_of_one_frame_is_an_episode_like_any_other(analyze, season):
    paths, markers = season
    results = await analyze([*paths, [Piece(4, 1 / 12)]])
    assert [found(result) for result in results] == [*markers, []]


async def test_the_number_of_comparisons_is_linear(tmp_path, season, monkeypatch):
    async with Analyzer({"series": SPARSE}, cache_dir=tmp_path) as analyzer:
        _, artefacts = await analyzer.analyze_with_artefacts(season[0][0])
    calls = []
    for name in ("shared_stretches", "copied_from"):
        monkeypatch.setattr(comparison, name, lambda *_: calls.append(None) or [])
    counts = []
    for episodes in (20, 40, 60):
        calls.clear()
        comparison.compare([artefacts["series"]] * episodes)
        counts.append(len(calls))
    assert counts[2] - counts[1] == counts[1] - counts[0] > 0


def test_an_episode_number_needs_a_series():
    with pytest.raises(PipelineError, match="`episode` needs `series`"):
        load_pipelines({"series": {"episode": 1}})
