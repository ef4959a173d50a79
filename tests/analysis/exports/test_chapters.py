import json
import re
from itertools import chain, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailslate import analyze
from tailslate.engine.registry import installed, is_built_in, pipeline_class
from tailslate.exports import EXPORTS
from tailslate.exports.chapters import chapters
from tailslate.result import FileChapter
from tests import episodes
from tests.analysis.exports.results import broadcast, episode, result_of
from tests.ffmpeg import ffmpeg, ffprobe
from tests.films import film

BROADCAST = [
    (0, 1, "Color bars"),
    (1, 2, "Slate"),
    (2, 3, "Black"),
    (3, 4, "Main titles"),
    (4, 12, "Content"),
    (12, 14, "End credits"),
    (14, 16.5, "Bonus scene"),
    (16.5, 20, "End credits"),
]


def written(folder, format, result):
    path = folder / f"film{EXPORTS[format].suffix}"
    path.write_bytes(EXPORTS[format].render(result, "film.mp4").encode())
    return path


def titled(result):
    return [(each.start_ms / 1000, each.end_ms / 1000, each.title) for each in chapters(result)]


def with_chapters(result, *own):
    listed = [FileChapter(title=title, start_s=start, end_s=end) for title, start, end in own]
    return result.model_copy(update={"chapters": listed})


def skips(result):
    lines = EXPORTS["edl"].render(result, "film.mp4").splitlines()
    return [tuple(map(float, line.split())) for line in lines]


@pytest.mark.parametrize("container", ["mkv", "mp4"])
def test_ffmpeg_muxes_the_chapters(tmp_path, container):
    video, muxed = film(tmp_path / "film.mp4", 20), tmp_path / f"muxed.{container}"
    metadata = written(tmp_path, "ffmetadata", broadcast())
    ffmpeg("-i", video, "-i", metadata, "-map_chapters", "1", "-c", "copy", muxed)
    found = json.loads(ffprobe("-show_chapters", "-of", "json", muxed))["chapters"]
    assert [
        (float(each["start_time"]), float(each["end_time"]), each["tags"]["title"])
        for each in found
    ] == BROADCAST


def test_ffmpeg_parses_the_webvtt_past_the_first_hour(tmp_path):
    result = result_of(200_000, ("end_credits", 180_013, 199_000, {"final": True}))
    assert ffmpeg("-i", written(tmp_path, "vtt", result), "-f", "srt", "-") == (
        "1\n00:00:00,000 --> 02:05:00,542\nContent\n\n"
        "2\n02:05:00,542 --> 02:18:53,333\nEnd credits\n\n"
    )


# What each reader takes a title for, by default. Both ignore case.
JELLYFIN_PARTS_OF_WORDS = {
    "intro": "intro|opening",
    "credits": "outro|closing|credits|ending",
    "recap": "recap|previously on",
    "preview": "preview|next on",
    "advert": "break|ad|intermission",
}
INTRO_SKIPPER_WORDS = {
    "intro": "intro|introduction|op|opening",
    "credits": "credit|credits|ed|ending|outro",
    "recap": "recap|summary|prev|previous|previously|last|earlier|catch.up",
    "preview": "preview|pv|sneak|coming|next|extra|teaser|trailer",
    "advert": "ad|advert|advertisement|commercial|intermission",
}


@pytest.mark.parametrize(
    ("patterns", "bound"), [(JELLYFIN_PARTS_OF_WORDS, ""), (INTRO_SKIPPER_WORDS, r"\b")]
)
def test_players_take_each_title_for_what_it_is_and_the_rest_for_story(patterns, bound):
    built_in = [pipeline_class(name) for name in installed() if is_built_in(name)]
    kinds = [kind.name for pipeline in built_in for kind in pipeline.marker_types]
    results = [broadcast(), *(result_of(240, (k, 0, 48), (k, 96, 144)) for k in kinds)]
    results.append(with_chapters(result_of(240), ("", 5, 10)))
    taken = {
        (chapter.title, meaning)
        for chapter in chain.from_iterable(map(chapters, results))
        for meaning, words in patterns.items()
        if re.search(f"{bound}({words}){bound}", chapter.title, re.IGNORECASE)
    }
    assert taken == {
        ("Intro", "intro"),
        ("Recap", "recap"),
        ("Preview", "preview"),
        ("End credits", "credits"),
    }


def test_kodi_gets_parts_that_touch_as_one_line_and_jellyfin_gets_each_by_name():
    assert skips(episode()) == [(0, 5, 3), (12, 20, 3)]
    assert EXPORTS["jellyfin-edl"].render(episode(), "film.mp4").splitlines() == [
        "0.000 2.000 0 Recap",
        "2.000 5.000 0 Intro",
        "12.000 16.000 0 Outro",
        "16.000 20.000 0 Preview",
    ]


@pytest.mark.parametrize(
    "format", sorted(EXPORTS.keys() - {"json", "edl", "rekognition", "srt", "subtitles-vtt"})
)
def test_every_export_has_the_parts_and_the_preview_replaces_the_scene(format):
    document = EXPORTS[format].render(episode(), "film.mp4").lower()
    assert all(part in document for part in ("intro", "recap", "preview"))
    assert not re.search("(extra|bonus).scene", document.rpartition("</style>")[2])


def test_a_scene_keeps_what_a_preview_does_not_cover():
    credits, scene = ("end_credits", 48, 96, {"final": False}), ("extra_scene", 100, 480)
    assert titled(result_of(480, credits, scene, ("preview", 240, 470))) == [
        (0, 2, "Content"),
        (2, 4, "End credits"),
        (4, 10, "Bonus scene"),
        (10, 19.583, "Preview"),
        (19.583, 20, "Content"),
    ]


def test_a_files_own_chapters_are_kept_around_and_under_ours():
    own = [
        ("Cold open", 0, 2.4),
        ("Theme", 2.4, 5),
        ("Act One", 5, 9),
        ("", 9, 14),
        ("Cast", 14, 20),
    ]
    result = result_of(480, ("intro", 48, 120), ("end_credits", 288, 400, {"final": True}))
    expected = [
        (0, 2, "Cold open"),
        (2, 5, "Intro (Theme)"),
        (5, 9, "Act One"),
        (9, 12, "Chapter 4"),
        (12, 14, "End credits"),
        (14, 20, "End credits (Cast)"),
    ]
    assert titled(with_chapters(result, *own)) == expected
    assert skips(with_chapters(result, *own)) == skips(result)
    muxed = [(title, start_s, end_s) for start_s, end_s, title in expected]
    assert titled(with_chapters(result, *muxed)) == expected, "a second run changes nothing"


def test_only_the_nearest_of_a_files_own_chapters_moves_to_our_edge():
    result = result_of(480, ("end_credits", 288, 400, {"final": True}))
    own = [("Story", 0, 11.2), ("Fade", 11.2, 12.1), ("Cast", 12.1, 20)]
    expected = [(0, 11.2, "Story"), (11.2, 12, "Fade"), (12, 20, "End credits (Cast)")]
    assert titled(with_chapters(result, *own)) == expected


def test_the_recipe_keeps_a_files_own_titles_whatever_they_hold(tmp_path):
    titles = ["a=b;c #1 \\ d", "監督 <b>&amp; -->", "two\nlines", "ends in \\"]
    own = [(title, 5 * n, 5 * n + 5) for n, title in enumerate(titles)]
    original = episodes.episode(tmp_path / "film.mkv", [episodes.Piece(1, 20)], chapters=own)
    result = analyze(original, "shots")
    metadata, muxed = written(tmp_path, "ffmetadata", result), tmp_path / "muxed.mkv"
    copy = ["-map", "0", "-map_chapters", "1", "-c", "copy"]
    ffmpeg("-i", original, "-i", metadata, *copy, muxed)
    found = json.loads(ffprobe("-show_chapters", "-of", "json", muxed))["chapters"]
    assert [each["tags"]["title"].rstrip() for each in found] == titles
    cues = EXPORTS["vtt"].render(result, "film.mkv").splitlines()[4::4]
    assert cues[1:3] == ["監督 &lt;b&gt;&amp;amp; --&gt;", "two lines"]


def test_shots_are_chapters_up_to_the_credits():
    shots = [("shot", 1, 48), ("shot", 48, 120), ("shot", 120, 240)]
    assert chapters(result_of(240, *shots, ("end_credits", 96, 200, {"final": True}))) == [
        (0, 2000, "Shot 1", False, None),
        (2000, 4000, "Shot 2", False, None),
        (4000, 10_000, "End credits", True, "end_credits"),
    ]


def test_the_edl_skips_each_block_and_what_follows_the_final_one():
    assert EXPORTS["edl"].render(broadcast(), "film.mp4") == "12.000 14.000 3\n16.500 20.000 3\n"


def test_the_edl_stops_at_the_end_of_a_block_that_is_not_final():
    assert skips(result_of(240, ("end_credits", 96, 192, {"final": False}))) == [(4, 8, 3)]


def test_a_video_with_no_credits_has_one_chapter_and_nothing_to_skip():
    assert chapters(result_of(240)) == [(0, 10_000, "Content", False, None)]
    assert skips(result_of(240)) == []


KINDS = ["end_credits", "extra_scene", "black", "content", "opening_credits", "slate", "text"]


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(KINDS), st.integers(0, 59), st.integers(1, 30), st.booleans())
    )
)
def test_whatever_the_markers_chapters_tile_and_no_story_is_skipped(drawn):
    spans = [(kind, at, at + length, {"final": final}) for kind, at, length, final in drawn]
    result = result_of(60, *spans)
    tiles = chapters(result)
    assert (tiles[0].start_ms, tiles[-1].end_ms) == (0, 2500)
    assert all(a.start_ms < a.end_ms == b.start_ms for a, b in pairwise(tiles))

    allowed, story = set(), set()
    for kind, start, end, attributes in spans:
        if kind == "end_credits":
            allowed.update(range(start, 60 if attributes["final"] else end))
        elif kind == "extra_scene":
            story.update(range(start, end))
    for start_s, end_s, _ in skips(result):
        assert set(range(round(start_s * 24), round(end_s * 24))) <= allowed - story
