from fractions import Fraction

import pytest

from tailslate.media.probe import probe
from tailslate.media.source import FileSource
from tests.analysis.hearing import beeping_film


def chapters_of(path, listed, **options):
    """Write a film of 2 s with chapters of a title, a start and an end in ms, and read them."""
    chapters = [
        {
            "id": n,
            "start": start,
            "end": end,
            "time_base": Fraction(1, 1000),
            "metadata": {"title": title},
        }
        for n, (title, start, end) in enumerate(listed, 1)
    ]
    beeping_film(path, codec="flac", picture_s=(0, 2), sound_s=(0, 2), chapters=chapters, **options)
    with FileSource(path) as source:
        video, _ = probe(source)
    return [(title, *map(video.seconds, span)) for title, span in video.chapters]


@pytest.mark.parametrize("name", ["film.mkv", "film.mp4"])
def test_chapters_are_on_the_videos_clock_with_titles_cut_short(tmp_path, name):
    listed = [("Début", 0, 500), ("x" * 250, 500, 9000)]
    assert chapters_of(tmp_path / name, listed) == [("Début", 0, 0.5), ("x" * 200, 0.5, 2)]


def test_chapters_count_from_the_players_zero(tmp_path):
    assert chapters_of(tmp_path / "film.mkv", [("A", 6000, 7000)], shift_s=5) == [("A", 1, 2)]


@pytest.mark.parametrize(("listed", "kept"), [(0, 0), (1200, 1000)])
def test_at_most_a_thousand_chapters_are_kept(tmp_path, listed, kept):
    chapters = [("A", start, start + 1) for start in range(listed)]
    assert len(chapters_of(tmp_path / "film.mkv", chapters)) == kept
