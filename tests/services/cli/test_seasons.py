import json
import shutil
from pathlib import Path

import pytest

from tailslate import Result
from tailslate.library.seasons import seasons_of
from tests.episodes import found
from tests.services.cli.command import analyze


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch, _on_its_own):
    monkeypatch.setenv("TAILSLATE_CACHE_DIR", str(tmp_path / "cache"))


def test_a_season_is_a_folder_in_the_natural_order_of_its_names():
    names = ["E2.mkv", "e10.mkv", "E10 part 2.mkv", "E011.mp4"]
    urls = ["https://tv.example/show/E9.mkv?key=1", "https://tv.example/show/E%31%30.mkv?key=0"]
    given = [*(f"a/{name}" for name in reversed(names)), "a/../b/E1.mkv", *reversed(urls)]
    assert sorted(seasons_of(given).values()) == [
        ["a/../b/E1.mkv"],
        [f"a/{name}" for name in names],
        urls,
    ]


def test_episodes_in_any_order_give_one_answer_and_a_bad_one_is_left_out(season):
    paths, markers = season
    shutil.copytree(paths[0].parent, "show")
    Path("show/Episode 9b.mkv").write_text("not a video")
    given = [f"show/{path.name}" for path in reversed(paths)]
    done = analyze(*given, "show/Episode 9b.mkv", "-p", "series", "--format", "json")
    assert done.stderr.splitlines()[-1] == "3 analysed, 1 failed"
    lines = list(map(json.loads, done.stdout.splitlines()))
    assert [line["source"] for line in lines] == given
    assert [found(Result.model_validate(line)) for line in lines] == markers[::-1]


def test_a_new_episode_updates_the_others_sidecars_without_analysing_them(season, plugins):
    def scan():
        options = json.dumps({"fixed": {"last_s": 1}})
        done = analyze("show", "-p", "series,fixed", "--options", options, "--format", "edl,json")
        return done.stderr.splitlines()[-1]

    def first():
        return Result.model_validate_json(Path("show/Episode 9.json").read_text())

    paths, markers = season
    Path("show").mkdir()
    shutil.copy(paths[0], "show")
    assert scan() == "1 analysed"
    alone = first()
    assert [marker.type for marker in alone.markers] == ["end_credits"]

    shutil.copy(paths[1], "show")
    assert scan() == "1 analysed, 1 updated from its season"
    assert (found(first()), first().warnings) == (markers[0], [])
    assert alone.markers[0] in first().markers
    assert first().stats == alone.stats, "another analysis would have cost something else"
    assert len(Path("show/Episode 9.edl").read_text().splitlines()) == 2

    shutil.rmtree("cache")
    assert scan() == "0 analysed, 2 already done"
    assert not Path("cache").exists()
