"""`speech` on videos that have subtitles of their own."""

import pytest

import tailslate
from tailslate import PipelineError, VideoError
from tailslate.engine.registry import load_pipelines
from tailslate.media import subtitles
from tests.analysis.steps import run
from tests.services.cli.command import analyze, only_error
from tests.spoken import srt, subtitled_film

ASS = rb"""[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{\an8\i1}Well,{\i0} yes,\Nand\hno
Dialogue: 1,0:00:01.00,0:00:02.00,Default,Ann,0,0,0,,{\bord3}Well, yes, and no
Dialogue: 0,0:00:02.00,0:00:03.00,Default,Ann,0,0,0,,{\pos(1,2)}Well, yes, and no
Dialogue: 0,0:00:04.00,0:00:05.00,Default,,0,0,0,,{\p1}m 0 0 l 9 0 9 9{\p0}
Comment: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,A note
Dialogue: 0,0:00:09.00,0:00:09.50,Default,,0,0,0,,{\p1}m 0 0{\p0}Last
"""


def transcribe(path, segment_s=2, **options):
    return run(path, {"speech": options}, segment_s)


def lines(result):
    return [(m.start_s, m.end_s, m.attributes["text"]) for m in result.markers]


def texts(result):
    return [marker.attributes["text"] for marker in result.markers]


@pytest.mark.parametrize(
    ("name", "codec", "options"),
    [
        ("film.mkv", "subrip", ()),
        ("film.mkv", "ass", ("-output_ts_offset", "100")),
        ("film.mp4", "mov_text", ()),
        ("film.webm", "webvtt", ()),
    ],
)
def test_subtitles_are_the_transcript_and_nothing_is_decoded(tmp_path, name, codec, options):
    track = ("a.srt", srt("<i>Where</i> is\nZoë?", "監督, 2 > 1 & 3"), "language=fre")
    result = transcribe(subtitled_film(tmp_path / name, track, codec=codec, options=options))
    assert texts(result) == ["Where is Zoë?", "監督, 2 > 1 & 3"]
    times = [time for line in lines(result) for time in line[:2]]
    assert times == pytest.approx([1, 2.5, 3, 4.5], abs=0.02)
    assert [(m.attributes["language"], m.attributes["source"]) for m in result.markers] == [
        ("fr", "subtitles")
    ] * 2
    assert (result.stats.inferences, result.stats.frames_decoded, result.warnings) == ({}, 1, [])


def test_styles_drawings_and_repeated_layers_are_left_out(tmp_path):
    film = subtitled_film(tmp_path / "film.mkv", ("a.ass", ASS), options=("-c:a", "flac"))
    assert lines(transcribe(film)) == [(1, 3, "Well, yes, and no"), (9, 9.5, "Last")]


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    return subtitled_film(
        tmp_path_factory.mktemp("many") / "film.mkv",
        ("0.srt", srt("forced"), "language=ger"),
        ("1.srt", srt("signs"), "language=ger", "title=Signs & Songs"),
        ("2.srt", srt("english"), "language=eng"),
        ("3.srt", srt("german"), "language=deu", "title=Non-forced"),
        options=(
            *("-metadata:s:a", "language=ger"),
            *("-disposition:s:0", "forced", "-disposition:s:2", "default"),
        ),
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["german"]),
        ({"language": "en-GB"}, ["english"]),
        ({"language": "ja"}, []),
        ({"subtitles": False}, []),
    ],
)
def test_the_whole_track_in_the_spoken_language_is_chosen(many, options, expected):
    assert texts(transcribe(many, **options)) == expected


def test_a_track_that_is_not_utf_8_gives_way_to_the_next_with_a_warning(tmp_path):
    tracks = [("0.srt", srt("Zoë", "Hi", encoding="cp1252")), ("1.srt", srt("Second"))]
    result = transcribe(subtitled_film(tmp_path / "film.mkv", *tracks))
    assert texts(result) == ["Second"]
    assert result.warnings == [
        "1 of the 2 subtitles in stream 2 are damaged or not UTF-8; the stream was left out"
    ]


def test_a_video_with_subtitles_needs_no_sound_and_one_with_neither_says_so(tmp_path):
    film = subtitled_film(tmp_path / "film.mkv", ("a.srt", srt("Hi")), options=["-an"])
    assert lines(transcribe(film)) == [(1, 2.5, "Hi")]
    [warning] = transcribe(film, subtitles=False).warnings
    assert "no sound and no subtitles" in warning


def test_the_command_writes_sidecars_but_keeps_the_users_own(tmp_path):
    film = subtitled_film(tmp_path / "film.mkv", ("film.srt", own := srt("<b>Hi</b>")))
    assert "srt holds what is said" in only_error(analyze(film, "--format=srt"), 2)
    done = analyze(film, "-p", "speech", "--format=srt,subtitles-vtt")
    assert (done.returncode, (tmp_path / "film.srt").read_bytes()) == (0, own)
    assert "film.srt is kept" in done.stderr
    assert (tmp_path / "film.vtt").read_text().endswith("\nHi\n")


def test_whisper_is_not_fetched_for_a_video_with_subtitles(tmp_path):
    film = subtitled_film(tmp_path / "film.mkv", ("a.srt", srt("Hi")))
    assert list(tailslate.analyze(film, "speech").models) == ["voice_activity"]
    assert "speech_recognition" in tailslate.analyze(film, {"speech": {"subtitles": False}}).models


def test_too_many_subtitles_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(subtitles, "_MAX_SUBTITLES", 2)
    with pytest.raises(VideoError, match="stream 2 has over 2 subtitles"):
        transcribe(subtitled_film(tmp_path / "film.mkv", ("a.srt", srt("a", "b", "c"))))


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(PipelineError, match=r"speech\.language: .*one of af, am, .*not 'elvish'"):
        load_pipelines({"speech": {"language": "elvish"}})
