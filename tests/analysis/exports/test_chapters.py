import json
import re
import shutil
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailslate.exports import EXPORTS
from tailslate.exports.chapters import chapters
from tests.analysis.exports.results import broadcast, result_of
from tests.films import film
from tests.servers import unavailable

BROADCAST = [
    (0, 1, "Color bars"),
    (1, 2, "Slate"),
    (2, 3, "Black"),
    (3, 4, "Main titles"),
    (4, 12, "Content"),
    (12, 14, "End credits"),
    (14, 16.5, "Extra scene"),
    (16.5, 20, "End credits"),
]


def written(folder, format, result):
    path = folder / f"film{EXPORTS[format].suffix}"
    path.write_bytes(EXPORTS[format].render(result, "film.mp4").encode())
    return path


def ffmpeg(program, *arguments):
    if not shutil.which(program):
        unavailable(f"{program} is missing: install FFmpeg")
    done = subprocess.run([program, "-v", "error", *arguments], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def skips(result):
    lines = EXPORTS["edl"].render(result, "film.mp4").splitlines()
    return [tuple(map(float, line.split())) for line in lines]


@pytest.mark.parametrize("container", ["mkv", "mp4"])
def test_ffmpeg_muxes_the_chapters(tmp_path, container):
    video, muxed = film(tmp_path / "film.mp4", 20), tmp_path / f"muxed.{container}"
    metadata = written(tmp_path, "ffmetadata", broadcast())
    ffmpeg("ffmpeg", "-i", video, "-i", metadata, "-map_chapters", "1", "-c", "copy", muxed)
    found = json.loads(ffmpeg("ffprobe", "-show_chapters", "-of", "json", muxed))["chapters"]
    assert [
        (float(each["start_time"]), float(each["end_time"]), each["tags"]["title"])
        for each in found
    ] == BROADCAST


def test_ffmpeg_parses_the_webvtt_past_the_first_hour(tmp_path):
    result = result_of(200_000, ("end_credits", 180_013, 199_000, {"final": True}))
    assert ffmpeg("ffmpeg", "-i", written(tmp_path, "vtt", result), "-f", "srt", "-") == (
        "1\n00:00:00,000 --> 02:05:00,542\nContent\n\n"
        "2\n02:05:00,542 --> 02:18:53,333\nEnd credits\n\n"
    )


def test_only_end_credits_have_a_title_that_players_skip():
    skipped = re.compile("intro|opening|outro|closing|credits|ending", re.IGNORECASE)
    assert {c.title for c in chapters(broadcast()) if skipped.search(c.title)} == {"End credits"}


def test_shots_are_chapters_up_to_the_credits():
    shots = [("shot", 1, 48), ("shot", 48, 120), ("shot", 120, 240)]
    assert chapters(result_of(240, *shots, ("end_credits", 96, 200, {"final": True}))) == [
        (0, 2000, "Shot 1", False),
        (2000, 4000, "Shot 2", False),
        (4000, 10_000, "End credits", True),
    ]


def test_the_edl_skips_each_block_and_what_follows_the_final_one():
    assert EXPORTS["edl"].render(broadcast(), "film.mp4") == "12.000 14.000 3\n16.500 20.000 3\n"


def test_the_edl_stops_at_the_end_of_a_block_that_is_not_final():
    assert skips(result_of(240, ("end_credits", 96, 192, {"final": False}))) == [(4, 8, 3)]


def test_a_video_with_no_credits_has_one_chapter_and_nothing_to_skip():
    assert chapters(result_of(240)) == [(0, 10_000, "Content", False)]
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
