import html
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tailslate.exports import EXPORTS
from tailslate.sound import lines as sound_lines
from tailslate.sound.lines import columns
from tests.analysis.exports.results import AWKWARD_TEXT, broadcast, result_of
from tests.ffmpeg import ffmpeg

LONG = (
    "The old man opened the heavy door, and looked at the river for a long time. "
    "A small boat was waiting under the bridge, where nobody could see it."
)


def spoken(*lines):
    return result_of(2400, *(("speech", 24 * a, 24 * b, {"text": text}) for a, b, text in lines))


def render(format, result):
    return EXPORTS[format].render(result, "film.mp4")


def cues(result):
    found = re.findall(r"(\S+) --> (\S+)\n(.+(?:\n.+)*)", render("subtitles-vtt", result))
    return [(start, end, html.unescape(text).split("\n")) for start, end, text in found]


def test_the_two_formats():
    result = spoken((1, 3, "Hello."), (61, 62.5, "- Who is it? - Me."))
    assert render("srt", result) == (
        "1\n00:00:01,000 --> 00:00:03,000\nHello.\n\n"
        "2\n00:01:01,000 --> 00:01:02,500\n- Who is it?\n- Me.\n\n"
    )
    assert render("subtitles-vtt", result) == (
        "WEBVTT\n\n00:00:01.000 --> 00:00:03.000\nHello.\n"
        "\n00:01:01.000 --> 00:01:02.500\n- Who is it?\n- Me.\n"
    )


def test_only_speech_is_a_subtitle():
    assert (render("srt", broadcast()), render("subtitles-vtt", broadcast())) == ("", "WEBVTT\n")


def test_long_text_breaks_after_its_sentences_and_clauses():
    first, second = cues(spoken((0, 10, LONG)))
    assert first[2] == [
        "The old man opened the heavy door,",
        "and looked at the river for a long time.",
    ]
    assert second[2] == ["A small boat was waiting under the bridge,", "where nobody could see it."]
    assert (first[0], first[1], second[1]) == ("00:00:00.000", second[0], "00:00:10.000")


def test_japanese_breaks_without_spaces_but_not_before_punctuation():
    text = "老人は扉を開けて、長いあいだ川を見つめていた。"
    text += "橋の下では小さな舟が、誰にも知られずに待っていた。"
    lines = [line for cue in cues(spoken((0, 10, text))) for line in cue[2]]
    assert "".join(lines) == text
    assert all(len(line) <= 21 and line[0] not in "、。" for line in lines)


def test_a_brief_subtitle_stays_for_a_second_unless_the_next_is_due():
    found = cues(spoken((1, 1.25, "No."), (1.5, 1.75, "Yes."), (99.5, 99.75, "End.")))
    assert [cue[1] for cue in found] == ["00:00:01.500", "00:00:02.500", "00:01:40.000"]


@pytest.mark.parametrize(
    "part", [f"{LONG} ", "老人は扉を開けて、川を見た。" * 8, "\u0301" * 99], ids=len
)
def test_the_work_grows_no_faster_than_the_text(part, monkeypatch):
    def characters_measured(repeats):
        measured = []
        monkeypatch.setattr(
            sound_lines, "is_attached", lambda each: measured.append(each) or each == "\u0301"
        )
        cues(spoken((0, 99, f"a{part * repeats}")))
        return len(measured)

    assert characters_measured(40) < 5 * characters_measured(10)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab-.,<&「。語한\u0301", min_size=1, max_size=60), min_size=1, max_size=8))
def test_any_text_fits_two_lines_of_42_columns_and_loses_nothing(words):
    found = cues(spoken((0, 50, " ".join(words))))
    lines = [line for cue in found for line in cue[2]]
    assert "".join(lines).replace(" ", "") == "".join(words)
    assert max(map(columns, lines)) <= 42
    assert all(len(cue[2]) <= 2 and cue[0] < cue[1] for cue in found)
    assert all(one[1] <= later[0] for one, later in pairwise(found))


@pytest.mark.parametrize("format", ["srt", "subtitles-vtt"])
def test_ffmpeg_reads_awkward_text_as_text(format, tmp_path):
    path = tmp_path / f"film{EXPORTS[format].suffix}"
    path.write_bytes(render(format, spoken((1, 3, AWKWARD_TEXT), (4, 5, "<i>a\0</i>"))).encode())
    events = re.findall(r"(?m)^Dialogue: .*?,0,0,0,,(.*)$", ffmpeg("-i", path, "-f", "ass", "-"))
    read = [event.replace("\u2060", "").replace(r"\N", " ") for event in events]
    assert read[1:] == ["<i>a</i>"]
    assert read[0].startswith('=1+1, "a" --> <b>&amp; #;')
    assert read[0].endswith("[CHAPTER] 監督 Zoë")
