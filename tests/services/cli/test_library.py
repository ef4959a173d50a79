import json
import os
from hashlib import sha256
from pathlib import Path

import pytest

from tailslate.library.folders import find_videos
from tests.films import film
from tests.servers.files import files
from tests.services.cli.command import analyze, only_error
from tests.streams import package

pytestmark = pytest.mark.usefixtures("plugins")

SKIP = "4.000 6.000 3\n"


def scan(*arguments, source="films", **options):
    return analyze(
        source,
        "--format=edl",
        "-p",
        "fixed",
        "--options",
        json.dumps({"fixed": options}),
        *arguments,
    )


def summary(done):
    assert done.stdout == ""
    return done.stderr.splitlines()[-1]


def sidecars(folder="films"):
    found = Path(folder).rglob("*.edl")
    return {str(p.relative_to(folder)): p.read_text() for p in found if p.parent.name[0] != "."}


def test_each_video_gets_a_sidecar_whatever_its_name_and_is_then_done(video):
    names = [
        "Part 2: The End (1999)",
        "season 1/千と千尋 [1080p].x264",
        "-p 100%",
        "two\nlines",
        os.fsdecode(b"caf\xe9"),
        "n" * 251,
    ]
    for name in names:
        video(f"films/{name}.MKV")
    for other in ("._Part 2.mkv", ".hidden/a.mkv", "@eaDir/a.mkv", "poster.jpg"):
        video(f"films/{other}")
    Path("films/season 1/loop").symlink_to("..")

    first = scan()
    assert (first.returncode, summary(first)) == (0, "6 analysed")
    assert sidecars() == {f"{name}.edl": SKIP for name in names}

    Path("films").rename("moved")
    assert summary(scan(source="moved")) == "0 analysed, 6 already done"


def test_a_video_with_no_credits_is_done_too(video):
    video("films/a.mp4")
    assert summary(scan(last_s=0)) == "1 analysed"
    assert sidecars() == {"a.edl": ""}
    assert summary(scan(last_s=0)) == "0 analysed, 1 already done"


def test_other_options_pipelines_or_pictures_redo_a_sidecar(video):
    video("films/a.mp4")
    scan()
    assert summary(scan(last_s=2)) == "0 analysed, 1 already done", "that is the default"
    assert summary(scan(last_s=1)) == "1 analysed"
    assert sidecars() == {"a.edl": "5.000 6.000 3\n"}
    film(Path("films/a.mp4"), seconds=3)
    assert summary(scan(last_s=1)) == "1 analysed"
    assert sidecars() == {"a.edl": "2.000 3.000 3\n"}
    assert summary(scan("-p", "shots", last_s=1)) == "1 analysed"


def test_only_sidecars_that_are_as_we_wrote_them_are_replaced(video):
    for name in ("edited", "deleted", "unrecorded"):
        video(f"films/{name}.mp4")
    scan()
    video("films/theirs.mp4"), video("films/linked.mp4")
    Path("films/theirs.edl").write_text("1 2 0\n")
    Path("films/linked.edl").symlink_to("theirs.edl")
    Path("films/edited.edl").write_text("3 4 3\n")
    Path("films/deleted.edl").unlink()
    Path("films/.tailslate/unrecorded.edl").write_text("{")
    before = sidecars()

    done = scan(last_s=1)
    assert (done.returncode, summary(done)) == (0, "1 analysed, 4 left alone")
    assert "films/theirs.edl is kept" in done.stderr
    assert sidecars() == {**before, "deleted.edl": "5.000 6.000 3\n"}


def test_a_sidecar_that_appears_during_the_analysis_is_kept(video):
    video("films/a.mp4")
    assert summary(scan(writes="films/a.edl")) == "0 analysed, 1 left alone"
    assert sidecars() == {"a.edl": "theirs"}


def test_a_run_that_died_between_the_record_and_the_sidecar_is_made_good(video):
    video("films/a.mp4")
    scan()
    scan(last_s=1)
    Path("films/a.edl").write_text(SKIP)
    assert summary(scan(last_s=1)) == "1 analysed"


def test_the_first_version_of_the_record_is_read(video):
    video("films/a.mp4")
    result = json.loads(analyze("films", "-p", "fixed", "--format", "json", "-o", "-").stdout)
    record = {
        "version": 1,
        "fingerprint": result["video"]["fingerprint"],
        "pipelines": {"fixed": {}},
        "sha256": sha256(SKIP.encode()).hexdigest(),
        "replaces": None,
    }
    Path("films/.tailslate").mkdir()
    Path("films/.tailslate/a.edl").write_text(json.dumps(record))
    Path("films/a.edl").write_text(SKIP)
    assert summary(scan()) == "0 analysed, 1 already done"
    assert summary(scan("--format=jellyfin-edl")) == "0 analysed, 1 left alone"


def test_the_run_carries_on_past_whatever_goes_wrong_with_a_video(video):
    video("films/z.mp4"), video("films/twin.mp4"), video("films/twin.mkv")
    video("films/blocked/a.mp4")
    Path("films/blocked/.tailslate").touch()
    Path("films/empty.mp4").touch()
    film(Path("films/short.mp4"), seconds=1)

    done = scan(fails_under_s=2)
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "error: films/empty.mp4: the file is empty",
        "error: films/short.mp4: unexpected KeyError: 'too short'",
        "error: films/twin.mkv: twin.mp4 would share twin.edl; rename one video",
        "error: films/twin.mp4: twin.mkv would share twin.edl; rename one video",
        "error: films/blocked/a.mp4: cannot write films/blocked/.tailslate: file exists",
        "1 analysed, 5 failed",
    ]
    assert sidecars() == {"z.edl": SKIP}


def test_one_file_can_have_a_sidecar(video):
    assert scan("--sidecars", source=video("films/a.mp4")).returncode == 0
    assert sidecars() == {"a.edl": SKIP}


def test_a_table_of_a_folder_writes_nothing(video):
    video("films/a.mp4")
    assert "end_credits" in analyze("films", "-p", "fixed").stdout
    assert [path.name for path in Path("films").iterdir()] == ["a.mp4"]


def test_a_folders_videos_come_in_natural_order():
    names = [Path("show", f"Season {s}", f"Episode {e}.mp4") for s in (9, 10) for e in (9, 10)]
    for name in names:
        name.parent.mkdir(parents=True, exist_ok=True)
        name.touch()
    assert find_videos("show", pytest.fail) == list(map(str, names))


def test_a_folder_with_no_video_is_an_error():
    Path("films").mkdir()
    assert only_error(scan(), 1) == "error: films: no video was found in this folder"


def test_one_run_writes_several_formats_and_only_those_that_are_missing(video):
    video("films/a.mp4")
    Path("films/a.csv").write_text("theirs")
    assert summary(scan("--format=edl,VTT,csv")) == "1 analysed"
    written = Path("films/a.edl").stat().st_mtime_ns
    assert summary(scan("--format=edl,vtt,ffmetadata")) == "1 analysed"
    assert Path("films/a.edl").stat().st_mtime_ns == written
    assert (sidecars(), Path("films/a.csv").read_text()) == ({"a.edl": SKIP}, "theirs")
    assert all(
        "End credits" in Path(f"films/a.{s}").read_text() for s in ("chapters.vtt", "ffmetadata")
    )
    assert "written as sidecars" in only_error(scan("--format=edl,vtt", "-o", "out"), 2)


def test_the_two_dialects_of_edl_never_replace_each_other(video):
    video("films/a.mp4")
    assert "choose one" in only_error(scan("--format=edl,jellyfin-edl"), 2)
    assert summary(scan("--format=jellyfin-edl")) == "1 analysed"
    assert "films/a.edl is kept: its format is jellyfin-edl; delete it to get edl" in scan().stderr
    refused = scan("-o", "films/a.edl", source="films/a.mp4")
    assert "its format is jellyfin-edl" in only_error(refused, 2)
    assert sidecars() == {"a.edl": "4.000 6.000 0 Outro\n"}


def test_a_strm_file_gets_the_sidecar_of_the_video_at_its_url(video):
    video("remote/a.mp4")
    Path("films").mkdir()
    with files("remote") as server:
        url = server.url("a.mp4") + "?token=secret"
        Path("films/plain.strm").write_text(url)
        Path("films/notepad.STRM").write_text(f"#EXTINF:6,A\r\n{url}|seekable=1 \r\n", "utf-16")
        Path("films/gone.strm").write_text(url.replace("a.mp4", "b.mp4"))
        Path("films/local.strm").write_text(str(Path("remote/a.mp4").resolve()))
        done = scan()
        assert summary(done) == "2 analysed, 2 failed"
        assert "local.strm: a .strm file must hold one http or https URL" in done.stderr
        assert "secret" not in done.stderr
        assert sidecars() == {"plain.edl": SKIP, "notepad.edl": SKIP}

        assert summary(scan()) == "0 analysed, 2 already done, 2 failed"
        film(Path("remote/a.mp4"), seconds=3)
        assert summary(scan()) == "2 analysed, 2 failed"


def test_a_stream_gets_one_sidecar_and_is_then_done(tmp_path):
    package(
        film(tmp_path / "film.mp4", seconds=6), Path("films/Heat").absolute(), "hls ts byte ranges"
    )
    assert summary(scan()) == "1 analysed"
    assert sidecars() == {"Heat/master.edl": SKIP}
    assert summary(scan()) == "0 analysed, 1 already done"
