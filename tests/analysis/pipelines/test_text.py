import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from benchmarks.text.roll import render, score
from tailslate import analyze
from tailslate.lettering.lines import Box
from tailslate.pipelines.text.repeats import Comparison, Repeat, carry_lines
from tailslate.pipelines.text.roll import credits
from tailslate.pipelines.text.spelling import restore_capitals
from tailslate.pipelines.text.tracks import Line, track_lines
from tests.analysis.pipelines.pictures import SIZE, flat, lettered
from tests.analysis.steps import run
from tests.films import encode, shot


def line(text, top=0.5, left=0.4, confidence=0.99):
    return Line(Box(left, top, left + 0.2, top + 0.04), text, confidence)


def appearances(*frames):
    tracks = track_lines(dict(enumerate(frames)), 1)
    return [(track.reading.text, list(track.sightings)) for track in tracks]


def pairs(*lines):
    found = credits(track_lines({0: lines, 1: lines}, 1))
    return [(role.reading.text, name.reading.text) for role, name in found]


def test_a_roll_is_read_exactly_with_each_line_once_and_paired(tmp_path):
    truth = render(tmp_path / "roll.mp4", 3, 12, columns=True, speed=8)
    markers = analyze(tmp_path / "roll.mp4", {"text": {"credits": True}}).markers
    read = [m.attributes["text"] for m in markers if m.type == "text"]
    right, _ = score([each for pair in truth for each in pair], read)
    assert len(read) == 24
    assert right >= 0.95 * 24
    paired = [(m.attributes["role"], m.attributes["name"]) for m in markers if m.type == "credit"]
    assert score(truth, paired)[0] >= 11


def test_a_roll_is_read_twice_a_line_whatever_the_segments(tmp_path):
    render(tmp_path / "roll.mp4", 1, 3, columns=True)
    result = run(tmp_path / "roll.mp4", "text", 1000)
    assert len(result.markers) == 6
    assert all(marker.end_s - marker.start_s >= 7 for marker in result.markers)
    assert result.stats.inferences["text_recognition"] <= 3 * 6
    assert run(tmp_path / "roll.mp4", "text", 4).markers == result.markers


def test_a_still_picture_is_not_read_again_until_one_character_changes(tmp_path):
    noise = np.random.default_rng(1).integers(0, 4, (12, *flat().shape), np.uint8)
    cards = [lettered(flat(), f"Gate {number}") for number in [6] * 7 + [8] * 5]
    result = analyze(encode(tmp_path / "film.mp4", np.maximum(cards, noise), rate=1), "text")
    found = [(m.attributes["text"], m.start_s, m.end_s) for m in result.markers]
    assert found == [("Gate 6", 0, 7), ("Gate 8", 7, 12)]
    assert result.stats.inferences["text_detection"] <= len(cards) / 2


def sheet(*lines, rise=0):
    image = Image.new("RGB", (640, 384))
    for row, text in enumerate(lines):
        ImageDraw.Draw(image).text((100, 200 + 40 * row - rise), text, font_size=20)
    return np.array(image)


def box_of(picture, row, rise=0):
    top = 200 + 40 * row - rise
    right = np.flatnonzero(picture[top : top + 26].any(axis=(0, 2)))[-1] + 3
    return Box(97 / 640, top / 384, right / 640, (top + 26) / 384)


def test_a_line_that_loses_its_last_word_is_not_still():
    before, now = sheet("Flight 204 to Oslo DELAYED"), sheet("Flight 204 to Oslo")
    assert Comparison([now, now, now], afresh=False).repeats([box_of(now, 0)])
    assert not Comparison([before, before, now], afresh=False).repeats([box_of(now, 0)])


def test_a_line_that_changes_as_it_scrolls_is_no_repeat():
    kept, long = "Reading the list", "Fetching the films of the whole library, one by one: "
    frames = [sheet(kept, long + end, rise=20 * n) for n, end in enumerate(["47%", "47%", "done"])]
    boxes = [box_of(frames[-1], row, rise=40) for row in range(2)]
    assert Comparison(frames, afresh=False).repeats(boxes) == [Repeat(boxes[0], 0.052)]


def test_a_line_in_a_slow_roll_does_not_drift_from_its_box():
    boxes = [line("", 0.9 - 0.0086 * n).box for n in range(60)]
    frames = {n: [Repeat(box, 0.008)] for n, box in enumerate(boxes)} | {0: [line("Ada", 0.9)]}
    assert [lines[0].box for _, lines in carry_lines(frames)] == boxes


def test_a_path_has_a_place_for_each_move(tmp_path):
    pictures = [lettered(flat(), "Greta Silva", top=top) for top in (270, 270, 180, 90)]
    path = encode(tmp_path / "film.mp4", pictures, rate=1)
    (marker,) = analyze(path, {"text": {"paths": True}}).markers
    tops = {place["at_s"]: place["box"]["top"] for place in marker.attributes["path"]}
    assert tops == pytest.approx({0: 0.75, 2: 0.5, 3: 0.25}, abs=0.03)


def test_each_appearance_has_its_time_and_box_whatever_the_segments(tmp_path):
    caption = lettered(flat(), "=SUM(A1) <b>Tom & Jerry</b>", top=270)
    pictures = [*[caption] * 8, *shot(1, 12, SIZE), *[caption] * 4]
    path = encode(tmp_path / "film.mp4", pictures, rate=4, options={"g": "3"})
    markers = run(path, "text", 1000).markers
    assert [(m.start_s, m.end_s) for m in markers] == [(0, 2), (5, 6)]
    assert markers[0].attributes["text"] == "=SUM(A1) <b>Tom & Jerry</b>"
    box = markers[0].attributes["box"]
    assert 0.1 < box["left"] < 0.3 < 0.7 < box["right"] < 0.9
    assert 0.7 < box["top"] < 0.8 < box["bottom"] < 0.9
    assert run(path, "text", 0.7).markers == markers


def read(tmp_path, picture):
    markers = analyze(encode(tmp_path / "film.mp4", [picture], rate=1), "text").markers
    return sorted(marker.attributes["text"] for marker in markers)


def test_commands_keep_their_small_l(tmp_path):
    image, typewriter = Image.new("RGB", (160, 90)), ImageFont.load_default_imagefont()
    ImageDraw.Draw(image).text((30, 40), "sudo ldconfig", "white", typewriter)
    assert read(tmp_path, np.array(image.resize(SIZE))) == ["sudo ldconfig"]


@pytest.mark.parametrize(
    ("lines", "restored"),
    [
        (["lngrid Vogt"], "Ingrid Vogt"),
        (["Directed by llse Vogt"], "Directed by Ilse Vogt"),
        (["Editor", "Ada lvanova"], "Ada Ivanova"),
        (["Run ldconfig"], "Run ldconfig"),
        (["lsblk Output"], "lsblk Output"),
        (["Editor", "sudo ldconfig"], "sudo ldconfig"),
        (["Editor", "lscpu ldconfig"], "lscpu ldconfig"),
    ],
)
def test_a_small_l_becomes_a_capital_i_only_in_a_name(lines, restored):
    assert restore_capitals(lines)[-1] == restored


@pytest.mark.parametrize(("ink", "ground"), [("white", "black"), ("navy", "white")])
def test_the_close_lines_of_a_huge_title_are_read_apart(tmp_path, ink, ground):
    image, face = Image.new("RGB", SIZE, ground), ImageFont.load_default(130)
    for text, y in [("Big Deep", 124), ("WATER", 236)]:
        ImageDraw.Draw(image).text((320, y), text, ink, face, "mm", stroke_width=7)
    assert read(tmp_path, np.array(image)) == ["Big Deep", "WATER"]


@pytest.mark.parametrize(("between", "top"), [([], 0.3), ([line("Coming soon")], 0.5)])
def test_a_title_that_comes_back_elsewhere_or_after_other_words_is_a_new_one(between, top):
    first, again = [line("Harbour")], [line("Harbour", top)]
    found = appearances(first, first, between, again)
    assert [times for text, times in found if text == "Harbour"] == [[0, 1], [3]]


def test_a_misreading_is_outvoted_and_a_miss_is_bridged():
    right, wrong = [line("Harbour Lights")], [line("Harbour Lighls")]
    assert appearances(wrong, right, [], right) == [("Harbour Lights", [0, 1, 3])]


def test_a_line_that_changes_by_one_character_is_a_new_one():
    one, two = [line("Chapter 1")], [line("Chapter 2")]
    assert appearances(one, one, two, two) == [("Chapter 1", [0, 1]), ("Chapter 2", [2, 3])]


def test_a_word_that_repeats_in_a_roll_is_followed_by_the_rolls_movement():
    words = ["Editor", "Ada Gill", "Editor", "Wei Vogt", "Editor", "Zoe Ricci"]
    frames = [
        [
            line(word, top)
            for row, word in enumerate(words)
            if 0 < (top := 0.55 + 0.1 * row - rise) < 0.9
        ]
        for rise in (0, 0.2, 0.4, 0.6, 0.8)
    ]
    assert appearances(*frames) == [
        ("Editor", [0, 1, 2]),
        ("Ada Gill", [0, 1, 2, 3]),
        ("Editor", [0, 1, 2, 3]),
        ("Wei Vogt", [0, 1, 2, 3, 4]),
        ("Editor", [1, 2, 3, 4]),
        ("Zoe Ricci", [1, 2, 3, 4]),
    ]


@pytest.mark.parametrize("stray", [line("H"), line("Hlll", confidence=0.7)])
def test_what_is_doubtfully_read_once_is_no_text(stray):
    assert appearances([stray]) == []


def test_names_below_a_role_all_take_it():
    lines = line("Animators", 0.1), line("Ada Gill", 0.15), line("Wei Vogt", 0.2)
    assert pairs(*lines, line("Harbour Lights", 0.6)) == [
        ("Animators", "Ada Gill"),
        ("Animators", "Wei Vogt"),
    ]


def test_an_unknown_role_is_taken_from_its_column():
    first = line("Gaffer", 0.1, 0.25), line("Ada Gill", 0.1, 0.5)
    second = line("Snake Wrangler", 0.15, 0.25), line("Wei Vogt", 0.15, 0.5)
    assert pairs(*first, *second) == [("Gaffer", "Ada Gill"), ("Snake Wrangler", "Wei Vogt")]
    assert pairs(*second) == []


def test_a_role_that_comes_into_view_after_its_name_still_gets_it():
    early = [line("Gaffer", 0.1, 0.25), line("Ada Gill", 0.1, 0.5), line("Wei Vogt", 0.15, 0.5)]
    whole = [*early, line("Casting", 0.15, 0.25)]
    found = credits(track_lines({0: early, 1: whole, 2: whole}, 1))
    roles = {name.reading.text: role.reading.text for role, name in found}
    assert roles == {"Ada Gill": "Gaffer", "Wei Vogt": "Casting"}


def test_the_pieces_of_a_line_that_was_once_found_broken_are_no_lines():
    whole = [Line(Box(0.2, 0.5, 0.8, 0.54), "Ada Gill, Wei Vogt", 0.99)]
    broken = [line("Ada Gill", left=0.25), line("Wei Vogt", left=0.55)]
    assert appearances(whole, broken, whole) == [("Ada Gill, Wei Vogt", [0, 2])]


def test_an_unknown_role_is_told_by_its_capitals():
    texts = ["EDITOR", "Ada Gill", "Wei Vogt", "SNAKE WRANGLER", "Zoe Ricci"]
    assert pairs(*(line(text, 0.1 + 0.05 * row) for row, text in enumerate(texts))) == [
        ("EDITOR", "Ada Gill"),
        ("EDITOR", "Wei Vogt"),
        ("SNAKE WRANGLER", "Zoe Ricci"),
    ]


def test_a_table_of_equal_cells_keeps_each_in_its_place():
    table = [
        line("0.00", 0.02 + 0.045 * row, 0.21 * column) for row in range(20) for column in range(4)
    ]
    assert appearances(table, table, table) == [("0.00", [0, 1, 2])] * 80
