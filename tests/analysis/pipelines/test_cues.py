import numpy as np
import pytest

from tailslate import analyze
from tests.analysis.hearing import film_with_sound
from tests.analysis.pipelines.pictures import SIZE, bars, flat, lettered, spans
from tests.analysis.steps import run
from tests.films import encode, shot

RATE = 10
SMALL = (160, 96)
SLATE = ("Title: Harbour Lights", "Duration: 00:24:10:00", "Audio: stereo")
CARDS = [("Directed by", "Greta Silva"), ("Music by", "Femi Kaplan"), ("Editor", "Noor Walsh")]


def scene(seed, frames, size=SIZE):
    return [picture // 2 for picture in shot(seed, frames, size)]


def cues(path, pictures, **options):
    return analyze(encode(path / "film.mp4", pictures, rate=RATE), {"cues": options})


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    titles = [lettered(picture, *CARDS[n // 20]) for n, picture in enumerate(scene(2, 60))]
    pictures = [
        *[bars()] * 13,
        *[lettered(flat(40), *SLATE)] * 24,
        *[flat()] * 6,
        flat(255),  # The sync flash.
        *[flat()] * 8,
        *scene(1, 21),
        *titles,
        *scene(3, 20),
        *[flat()] * 7,
        *scene(4, 10),
        *[flat()] * 11,
    ]
    path = tmp_path_factory.mktemp("cues") / "master.mp4"
    path = encode(path, pictures, rate=RATE, options={"g": "10", "preset": "veryfast"})
    return path, run(path, "cues", 1000)


def test_the_technical_parts_are_right_to_the_frame(master):
    _, result = master
    assert spans(result, "color_bars") == [(0, 1.3)]
    assert spans(result, "slate") == [(1.3, 3.7)]
    assert spans(result, "black") == [(3.7, 4.3), (4.4, 5.2), (15.3, 16), (17, 18.1)]
    assert spans(result, "content") == [(5.2, 17)]


def test_opening_credits_are_right_to_a_second(master):
    assert spans(master[1], "opening_credits") == [pytest.approx((7.3, 13.3), abs=1)]


def test_an_opening_without_lettering_is_read_sparsely_and_shared_with_text(tmp_path):
    path = encode(tmp_path / "film.mp4", scene(1, 18, SMALL), rate=1)
    # Each second for the first four, which could be a slate, and then every other.
    assert analyze(path, "cues").stats.inferences["text_detection"] == 11
    assert analyze(path, ["cues", "text"]).stats.inferences["text_detection"] <= 18 + 2


@pytest.mark.parametrize("start_s", [7, 8])
def test_cards_of_two_seconds_are_found_whenever_they_come(tmp_path, start_s):
    cards = [each for card in CARDS[:2] for each in [*[lettered(flat(), *card)] * 2, flat()]]
    path = encode(tmp_path / "film.mp4", [flat(90)] * start_s + cards + [flat(90)] * 20, rate=1)
    assert spans(analyze(path, "cues"), "opening_credits") == [
        pytest.approx((start_s, start_s + 5), abs=1)
    ]


def test_the_cues_do_not_depend_on_the_segments(master):
    path, result = master
    assert run(path, "cues", 1).markers == result.markers


@pytest.mark.parametrize(
    "ending",
    [[], scene(2, 8), [lettered(flat(), "qua 17 zor", "vem 4 tul", "oss 92 kir")] * 30],
    ids=["nothing", "a logo", "unknown wording"],
)
def test_early_cards_that_no_story_follows_are_not_opening_credits(tmp_path, ending):
    cards = [lettered(flat(), *CARDS[n // 10]) for n in range(30)]
    result = cues(tmp_path, [*scene(1, 6), *cards, *ending])
    assert [marker.type for marker in result.markers] == ["content"]


@pytest.fixture(scope="module")
def pauses(tmp_path_factory):
    """A tone, with no sound at 0-2.5 s and 5-6 s, -66 dB at 7.3-13 s, and -50 dB from 14 s."""
    peaks = np.repeat([0, 9000, 0, 9000, 16, 9000, 100], [25, 25, 10, 13, 57, 10, 30]).repeat(1600)
    samples = peaks * np.cos(np.arange(len(peaks)) / 2)
    return film_with_sound(tmp_path_factory.mktemp("cues") / "pauses.mov", samples)


@pytest.mark.parametrize(
    ("options", "segment_s", "expected"),
    [
        ({}, 1000, [(0, 2.5), (7.3, 13)]),
        ({}, 1.5, [(0, 2.5), (7.3, 13)]),
        ({"shortest_silence_s": 0.5}, 1000, [(0, 2.5), (5, 6), (7.3, 13)]),
        ({"silence_db": -45}, 1000, [(0, 2.5), (7.3, 13), (14, 17)]),
    ],
)
def test_silence_is_marked_by_its_level_and_length(pauses, options, segment_s, expected):
    result = run(pauses, {"cues": {"opening_s": 0.1, **options}}, segment_s)
    assert spans(result, "silence") == expected


def test_a_video_with_no_sound_track_has_no_silence(master):
    assert spans(master[1], "silence") == []


@pytest.mark.parametrize("segment_s", [1000, 1.5])
def test_black_says_which_parts_of_it_are_silent(tmp_path, segment_s):
    """Four blacks: silent but for smeared edges, loud with a tiny gap, half silent, and silent."""
    pictures = [*scene(1, 10, SMALL), *[flat(0, SMALL)] * 10] * 4
    samples = 9000 * np.cos(np.arange(8 * 16_000) / 2)
    for start_s, end_s in (1.06, 1.94), (3.4, 3.6), (5.5, 6.2), (6.8, 8):
        samples[round(start_s * 16_000) : round(end_s * 16_000)] = 0
    path = film_with_sound(tmp_path / "film.mov", samples, pictures=pictures)
    result = run(path, {"cues": {"opening_s": 0.1}}, segment_s)
    silent = [m.attributes["silent_s"] for m in result.markers if m.type == "black"]
    assert silent == [[[1, 2]], [], [[5.5, 6]], [[7, 8]]]
    assert spans(result, "silence") == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [(0, 1)]),
        ({"black_level": 0.2}, [(0, 2)]),
        ({"black_level": 0.2, "black_share": 0.9}, [(0, 3)]),
        ({"black_level": 0.1, "black_share": 0.9}, [(0, 1), (2, 3)]),
    ],
)
def test_black_may_be_defined_by_a_level_and_a_share(tmp_path, options, expected):
    with_logo = flat(0, SMALL)
    with_logo[:24, :32] = 255
    pictures = [flat(0, SMALL)] * 10 + [flat(45, SMALL)] * 10 + [with_logo] * 10
    assert spans(cues(tmp_path, pictures, opening_s=0.1, **options), "black") == expected


def test_a_title_card_and_subtitles_are_only_content(tmp_path):
    title = [lettered(flat(), "Harbour Lights", "Episode 4")] * 15
    spoken = [lettered(p, "The director is not here.", top=300) for p in scene(1, 20)]
    result = cues(tmp_path, title + spoken)
    assert [(m.type, m.start_s, m.end_s) for m in result.markers] == [("content", 0, 3.5)]


def test_a_dark_scene_is_not_black_but_noisy_lifted_black_is(tmp_path):
    dark = [picture // 12 for picture in shot(1, 10, SMALL)]
    noise = np.random.default_rng(1).integers(16, 21, (10, *flat(0, SMALL).shape), np.uint8)
    assert spans(cues(tmp_path, [*dark, *noise, *dark]), "black") == [(1, 2)]


def test_black_alone_is_neither_credits_nor_content(tmp_path):
    result = cues(tmp_path, [flat(0, SMALL)] * 30)
    assert [marker.type for marker in result.markers] == ["black"]
    assert result.stats.inferences == {}


def test_bars_part_two_programmes(tmp_path):
    pictures = scene(1, 10, SMALL) + [bars(SMALL)] * 10 + scene(2, 10, SMALL)
    assert spans(cues(tmp_path, pictures), "content") == [(0, 1), (2, 3)]


@pytest.fixture(scope="module")
def long_film(tmp_path_factory):
    """300 s with a keyframe every 2 s. One black covers a keyframe, and one falls between two."""
    pictures = scene(1, 3000, (64, 48))
    pictures[1013:1027] = [flat(0, (64, 48))] * 14
    pictures[1504:1512] = [flat(0, (64, 48))] * 8
    options = {"g": "20", "sc_threshold": "0", "preset": "veryfast"}
    return encode(
        tmp_path_factory.mktemp("cues") / "long.mp4", pictures, rate=RATE, options=options
    )


@pytest.mark.parametrize("segment_s", [1000, 7])
def test_the_middle_is_decoded_only_around_black_keyframes(long_film, segment_s):
    result = run(long_film, {"cues": {"opening_s": 1}}, segment_s)
    assert spans(result, "black") == [(101.3, 102.7)]
    assert result.stats.frames_decoded < 1000


def test_every_frame_finds_black_between_keyframes(long_film):
    result = analyze(long_film, {"cues": {"opening_s": 1, "every_frame": True}})
    assert spans(result, "black") == [(101.3, 102.7), (150.4, 151.2)]


def test_short_black_is_left_out(long_film):
    options = {"opening_s": 1, "every_frame": True, "shortest_black_s": 1}
    assert spans(analyze(long_film, {"cues": options}), "black") == [(101.3, 102.7)]
