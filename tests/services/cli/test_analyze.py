import asyncio
import csv
import json
import os
import pty
import signal
import subprocess
import wave
from contextlib import suppress
from pathlib import Path

import pytest

import tailslate
from tests.films import encode, shot
from tests.servers import eventually, free_port
from tests.servers.files import files
from tests.services.cli.command import ANALYZE, analyze, only_error

SHOTS = ("-p", "shots")
JSON = (*SHOTS, "--format", "json")


def starts(result):
    return [marker["start_s"] for marker in result["markers"]]


def test_the_default_is_a_table_and_a_timeline(video):
    done = analyze(video("[red]a b.mp4"), *SHOTS)
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr, lines[0]) == (0, "", "[red]a b.mp4")
    assert [line.split()[1] for line in lines if line.startswith("shot ")] == [
        f"0:00:0{second}.000" for second in (0, 2, 4)
    ]
    assert lines[-1].count("┼") == 2
    assert "None" not in done.stdout


def test_only_the_table_depends_on_the_terminals_encoding(video, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert analyze(video("映画.mp4"), *SHOTS).stdout.splitlines()[-1].count("|") == 2
    assert "映画.mp4,shots," in analyze("映画.mp4", *SHOTS, "--format", "csv").stdout


def test_json_of_one_video_is_the_librarys_result(video):
    printed = tailslate.Result.model_validate_json(analyze(video(), *JSON).stdout)
    assert printed.markers == tailslate.analyze("film.mp4", "shots").markers
    assert len(printed.markers) == 3


async def test_the_library_works_where_a_loop_is_running(video):
    assert asyncio.get_running_loop().is_running()
    assert len(tailslate.analyze(Path(video()), "shots").markers) == 3


def test_json_of_several_is_a_line_for_each_that_could_be_read(video):
    done = analyze(video("a.mp4"), "missing.mp4", video("b.mp4"), *JSON)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["source"], starts(r)) for r in results] == [(f"{n}.mp4", [0, 2, 4]) for n in "ab"]
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "error: missing.mp4: no such file or directory",
        "2 analysed, 1 failed",
    ]


def test_csv_of_a_folder_can_go_to_one_file(video):
    video("films/a.mp4"), video("films/b.mp4")
    assert analyze("films", *SHOTS, "--format", "csv", "-o", "all.csv").returncode == 0
    rows = csv.DictReader(Path("all.csv").read_text().splitlines())
    assert [row["video"] for row in rows] == ["films/a.mp4"] * 3 + ["films/b.mp4"] * 3
    assert len(list(Path("films").iterdir())) == 2


def test_each_kind_of_bad_file_gets_one_line_with_its_cause():
    Path("empty.mp4").touch()
    Path("notes.mp4").write_text("not a film\n" * 100)
    with wave.open("song.wav", "wb") as song:
        song.setparams((1, 2, 8000, 0, "NONE", ""))
        song.writeframes(bytes(16000))
    causes = {
        "missing.mp4": "no such file",
        "empty.mp4": "empty",
        "notes.mp4": "not a video",
        "song.wav": "no video",
        "s3://bucket/film.mp4": "http or https",
        "": "not a regular file",
    }
    done = analyze(*causes, *SHOTS)
    *lines, summary = done.stderr.splitlines()
    assert (done.returncode, done.stdout, summary) == (1, "", "0 analysed, 6 failed")
    for line, (name, cause) in zip(lines, causes.items(), strict=True):
        assert cause in line.removeprefix(f"error: {name}: ") != line


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "xml"], "--format: no format is named 'xml'"),
        (["-p", "shoots"], "no pipeline is named 'shoots'"),
        (["--options", "{"], "--options: not valid JSON"),
        (["--options", '{"sensitivity": 2}'], "options by pipeline"),
        (["--options", '{"shoots": {}}'], "no pipeline is named 'shoots'"),
        (["--options", '{"shots": {"nope": 1}}'], "shots.nope is not an option"),
        (["--triton", "localhost"], "bad Triton address 'localhost'"),
        (["--triton-ca-file", "film.mp4"], "cannot load TLS authority film.mp4"),
        (["--preprocess", "pillow"], "--preprocess: "),
        (["-o", "nowhere/out.json"], "cannot write nowhere/out.json: no such file"),
        (["-o", "."], "cannot write .: is a directory"),
        (["-o", "./film.mp4"], "it is a video to analyse"),
        (["--sidecars"], "--sidecars needs a --format"),
        (["other.mp4", "--format", "edl"], "holds one video"),
    ],
)
def test_a_bad_command_is_refused_before_any_video_is_opened(arguments, cause):
    Path("film.mp4").touch()
    assert cause in only_error(analyze("film.mp4", *SHOTS, *arguments), 2)
    assert [path.name for path in Path().iterdir()] == ["film.mp4"]


def test_a_truncated_file_gives_what_could_be_read_and_a_warning():
    whole = encode(Path("whole.mkv"), shot(0, 240), options={"g": "24"}).read_bytes()
    Path("cut.mkv").write_bytes(whole[: len(whole) // 2])
    done = analyze("cut.mkv", *JSON)
    result = json.loads(done.stdout)
    assert done.returncode == 0
    assert 2 < result["markers"][-1]["end_s"] < 8
    assert "truncated" in result["warnings"][0]
    assert f"warning: cut.mkv: {result['warnings'][0]}\n" in done.stderr


@pytest.mark.usefixtures("plugins")
def test_a_triton_that_is_down_ends_the_run(video):
    address = f"127.0.0.1:{free_port()}"
    done = analyze(video("a.mp4"), video("b.mp4"), "-p", "modelled", "--triton", address)
    error, summary = done.stderr.splitlines()
    assert error.startswith(f"error: a.mp4: no Triton replica answers: {address}")
    assert (done.returncode, summary) == (1, "0 analysed, 1 failed, 1 not tried")


@pytest.mark.usefixtures("plugins")
def test_models_are_looked_for_in_the_folders_that_are_named(video):
    Path("weights").mkdir()
    done = analyze(video(), "-p", "modelled", "--models-dir", "weights", "--cache-dir", "cache")
    assert only_error(done, 1).startswith("error: film.mp4: weights/")


def test_a_urls_secrets_are_never_shown(video, tmp_path):
    video()
    with files(tmp_path) as server:
        plain = [server.url("film.mp4"), server.url("missing.mp4")]
        done = analyze(*(u.replace("//", "//me:hush@") + "?key=hush" for u in plain), *JSON)
    assert json.loads(done.stdout)["source"] == plain[0]
    assert f"error: {plain[1]}: the server answered 404" in done.stderr
    assert "hush" not in done.stdout + done.stderr


def test_output_replaces_a_file_through_its_link_and_keeps_its_mode(video):
    target = Path("target.json")
    target.write_text("old")
    target.chmod(0o640)
    Path("link.json").symlink_to(target)
    only_error(analyze("missing.mp4", *JSON, "-o", "link.json"), 1)
    assert target.read_text() == "old"

    assert analyze(video(), *JSON, "-o", "link.json").stdout == ""
    assert starts(json.loads(target.read_text())) == [0, 2, 4]
    assert target.stat().st_mode & 0o777 == 0o640
    assert {path.name for path in Path().iterdir()} == {"film.mp4", "link.json", "target.json"}


def test_output_to_a_named_pipe_goes_through_it(video):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert analyze(video(), *JSON, "-o", "pipe").returncode == 0
        assert starts(json.load(pipe)) == [0, 2, 4]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line(video):
    with Path("/dev/full").open("w") as full:
        line = only_error(analyze(video(), *JSON, stdout=full), 1)
    assert line == "error: film.mp4: cannot write to stdout: no space left on device"


@pytest.mark.parametrize("format", ["table", "json"])
def test_a_closed_pipe_is_quiet(video, format):
    reading, writing = os.pipe()
    os.close(reading)
    done = analyze(video("a.mp4"), video("b.mp4"), *SHOTS, "--format", format, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")


def test_a_terminal_gets_a_bar_and_ctrl_c_stops_even_a_stalled_read(video, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    with files(tmp_path) as server:
        server.stall = True
        with subprocess.Popen(
            [*ANALYZE, video(), server.url("film.mp4"), *JSON, "-o", "out.json"],
            stderr=terminal,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # Also under `&`.
        ) as process:
            os.close(terminal)
            try:
                eventually(lambda: server.requests)
                process.send_signal(signal.SIGINT)
                shown = b""
                with suppress(OSError):
                    while more := os.read(screen, 4096):
                        shown += more
                assert process.wait(60) == 130
            finally:
                process.kill()
                os.close(screen)
        assert len(server.requests) == 1  # It did not sit out the read's timeout and its retries.
    assert b"1/2 film.mp4: analysing" in shown
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l"), "the cursor is hidden"
    assert b"1 analysed, 1 not tried" in shown
    assert b"Traceback" not in shown
    assert [path.name for path in Path().iterdir()] == ["film.mp4"]
