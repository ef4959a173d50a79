import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

from tailslate.evaluation.truth import TruthError, read_truth
from tests.servers import free_port
from tests.services.cli.command import only_error

HEADER = "video,type,start,end\n"
SHEET = HEADER + "été.mp4,end_credits,1:02:03.5,3800\nb.mp4,none,,\nété.mp4,extra_scene,3800.25,\n"


def score(*arguments):
    command = [Path(sys.executable).with_name("tailslate"), "score", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=500)


def saved(text, encoding="utf-8", name="truth.csv"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def read(path):
    return {t.file: [(s.type, s.start_s, s.end_s) for s in t.spans] for t in read_truth(path)}


def problems(path):
    with pytest.raises(TruthError) as caught:
        read_truth(path)
    return list(caught.value.args)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SHEET, "utf-8"),
        (SHEET.replace("\n", "\r\n"), "utf-8-sig"),
        (SHEET.replace("\n", "\r"), "cp1252"),
        (SHEET.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + SHEET.replace(",", ";").replace(".5", ",5").replace(".25", ",25"), "cp1252"),
        ("Our labels\n\n" + SHEET.replace(",", ", ") + ",,,\n", "utf-8"),
        (SHEET.replace(HEADER, "Video,Type,Start (s),END,Notes\n"), "utf-8"),
        (SHEET.replace("end_credits", "End credits"), "utf-8"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(text, encoding):
    assert read(saved(text, encoding)) == {
        "été.mp4": [("end_credits", 3723.5, 3800), ("extra_scene", 3800.25, math.inf)],
        "b.mp4": [("story", 0, math.inf)],
    }


def test_paths_start_at_the_files_folder():
    names = ["a.mp4", "season 1\\b.mp4", "/films/c.mp4", "https://example.com/d.mp4"]
    path = saved(HEADER + "".join(f"{name},none\n" for name in names), name="set/truth.csv")
    assert list(read(path)) == ["set/a.mp4", "set/season 1/b.mp4", *names[2:]]


def test_every_bad_row_is_named_by_its_line():
    rows = {
        "a.mp4,credit,1,2": "the type is 'credit'",
        "a.mp4,end_credits,12:30.5,": "with the hours",
        "a.mp4,end_credits,0:01:75,": "the start is '0:01:75'",
        "a.mp4,end_credits,1,00:01:02:03": "the end is '00:01:02:03'",
        "a.mp4,end_credits,,5": "the start is ''",
        'a.mp4,end_credits,"1,234",': "write 1234 or 1.234",
        "a.mp4,end_credits,9,3": "not after the start",
        "a.mp4,end_credits,9,5,12,5": "more cells than columns",
        ",end_credits,1,2": "no video",
        "a.mp4,none,1,2": "takes no times",
        "b.mp4,end_credits,1,2": "overlaps the span on line 2",
    }
    found = problems(saved(HEADER + "b.mp4,none\n\n" + "\n".join(rows)))
    for line, (problem, expected) in enumerate(zip(found, rows.values(), strict=True), 4):
        assert problem.startswith(f"line {line}: ")
        assert expected in problem


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "no row names the columns"),
        (HEADER, "lists no video"),
        ("video,type,start,end,end\n", "two columns are named end"),
        ("PK\x03\x04", "workbook"),
        ("\0\0\0 ftyp", "not text"),
        ('[{"file": "a.mp4"', "line 1"),
        ('[{"file": "a", "spans": [{"type": "x", "start_s": 1}]}]', "[0].spans[0].type: "),
        (
            json.dumps([{"file": "a", "spans": [{"type": "black", "start_s": 1}] * 2}]),
            "[0].spans[1]: overlaps spans[0]",
        ),
    ],
)
def test_a_file_that_cannot_be_used_says_why(text, expected):
    (problem,) = problems(saved(text))
    assert expected in problem


def test_a_bad_truth_file_stops_the_command_before_any_analysis():
    assert only_error(score("absent.csv"), 2) == "error: absent.csv: no such file or directory"
    line = only_error(score(saved(HEADER + "a.mp4,end_credits,soon,\n")), 2)
    assert line.startswith("error: truth.csv: line 2: the start is 'soon'")


def test_titles_are_scored_past_those_that_fail(video):
    Path("broken.mp4").write_text("not a video")
    rows = [
        "broken.mp4,none",
        f"{video('short.mp4')},end_credits,60,",
        f"{video('[red]plain.mp4')},none",
        f"{video('mislabelled.mp4')},end_credits,4,",
    ]
    done = score(saved(HEADER + "\n".join(rows)))
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert "error: broken.mp4: " in done.stderr
    assert "error: short.mp4: end_credits is labelled from 60 s" in done.stderr
    assert lines[1:3] == [
        "[red]plain.mp4 - 0.0 s - - -",
        "mislabelled.mp4 missed 0.0 s 0.0/2.0 s - - start, credits_missed",
    ]
    assert {"Titles scored 2 of 4 (50%)", "Start within 1 s 0 of 1 (0%)"} <= set(lines)


def test_json_truth_is_scored_as_json(video):
    titles = [{"id": "pilot", "file": video(), "spans": [{"type": "end_credits", "start_s": 4}]}]
    path = saved(json.dumps(titles), name="truth.json")
    done = score(path, "--format", "json", "--review-below", "0.6")
    printed = json.loads(done.stdout)
    assert (done.returncode, printed["failed"]) == (0, [])
    assert [(title["id"], title["credits_s"]) for title in printed["titles"]] == [("pilot", 2)]
    assert (printed["totals"]["titles_wrong"], printed["totals"]["review_below"]) == (1, 0.6)


def test_without_triton_the_other_titles_are_not_tried(video):
    path = saved(f"{HEADER}{video('a.mp4')},none\n{video('b.mp4')},none\n")
    done = score(path, "--format", "json", "--triton", f"127.0.0.1:{free_port()}")
    first, second = json.loads(done.stdout)["failed"]
    assert (done.returncode, first["id"]) == (1, "a.mp4")
    assert second == {"id": "b.mp4", "error": "not tried"}
