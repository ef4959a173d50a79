"""`credits` on drawn films and on Big Buck Bunny, with the real models."""

import av
import numpy as np
import pytest

import tailslate
from examples.sample_film import (
    CARDS,
    HEIGHT,
    RATE,
    WIDTH,
    black,
    cards,
    lettered,
    render,
    roll,
    scene,
    story,
    write,
)
from tailslate.pipelines.credits import Credits
from tailslate_models import fetch
from tests.analysis.steps import run
from tests.films import shared
from tests.servers.triton import metric, replica
from tests.voices import vowels


def spans(result):
    return [(marker.type, marker.start_s, marker.end_s) for marker in result.markers]


def near(seconds):
    return pytest.approx(seconds, abs=0.3)


@pytest.fixture
def analyze(tmp_path):
    return lambda *parts: tailslate.analyze(render(tmp_path / "film.mp4", *parts))


@pytest.fixture(scope="module")
def result(sample):
    return tailslate.analyze(sample)


def test_credits_and_the_scene_after_them_are_found_to_the_frame(result):
    assert spans(result) == [("end_credits", 43, 67), ("extra_scene", 68, 75)]
    assert result.markers[0].attributes == {"final": False}
    assert result.markers[0].start_timecode == "00:00:43:00"
    assert result.markers[0].confidence > 0.8


def test_the_curve_is_high_on_the_credits_only(result):
    high = [seconds for seconds, score in result.curves["credits"] if score > 0.8]
    assert min(high) == 43
    assert 60 < max(high) < 67


def test_few_frames_are_looked_at(result):
    assert 0 < result.stats.inferences["text_detection"] < 60


def test_the_markers_do_not_depend_on_the_segments(sample, result):
    assert run(sample, "credits", segment_s=3).markers == result.markers


def test_a_scene_between_two_blocks_is_kept_and_the_last_block_is_final(analyze):
    result = analyze(story(4), cards(), scene(5, 6), roll(12))
    assert spans(result) == [
        ("end_credits", 28, 37),
        ("extra_scene", 37, 43),
        ("end_credits", 43, 55),
    ]
    assert [marker.attributes.get("final") for marker in result.markers] == [False, None, True]


def test_credits_over_picture_are_found(analyze):
    over_picture = [lettered(scene(seed, 4), *card) for seed, card in enumerate(CARDS, 5)]
    assert spans(analyze(story(4), *over_picture, roll(8))) == [("end_credits", near(28), 48)]


def test_an_epilogue_is_story(analyze):
    epilogue = lettered(black(7), "The balloon was never seen again.", "The hills are still there.")
    assert spans(analyze(story(4), epilogue, cards(), roll(8))) == [("end_credits", near(35), 52)]


def test_opening_credits_subtitles_and_a_closing_title_are_no_end_credits(analyze):
    subtitled = lettered(scene(6, 10), "Where do you think it is going?", y=0.9)
    assert analyze(cards(), story(3), subtitled, lettered(black(6), "THE END")).markers == []


@pytest.mark.slow
def test_credits_in_a_truncated_file_are_not_final(tmp_path):
    path = render(tmp_path / "film.mkv", story(4), cards(), roll(10), scene(5, 20))
    with av.open(str(path)) as container:
        cut = next(packet.pos for packet in container.demux() if packet.pts >= 45_000)
    path.write_bytes(path.read_bytes()[:cut])

    (credits,) = tailslate.analyze(path).markers

    assert (credits.start_s, credits.attributes) == (28, {"final": False})


@pytest.mark.slow
def test_big_buck_bunny_is_the_same_in_process_and_through_two_replicas():
    film = shared("films/big_buck_bunny.mp4")
    here = tailslate.analyze(film)
    credits, extra = here.markers
    assert (credits.type, extra.type) == ("end_credits", "extra_scene")
    assert 488.6 <= credits.start_s <= 491.5
    assert credits.end_s == pytest.approx(580, abs=1)
    assert extra.start_s == pytest.approx(581, abs=1)
    assert extra.end_s == here.video.duration_s

    models = [fetch(name) for name in Credits.uses]
    with replica(models) as one, replica(models) as other:
        warm_ups = metric(one, "nv_inference_count")
        served = tailslate.analyze(film, triton=[one.address, other.address])
        work = [metric(triton, "nv_inference_count") - warm_ups for triton in (one, other)]
    assert served.markers == here.markers
    assert served.models == here.models
    assert served.stats.backend == "triton"
    assert min(work) > 0
    assert sum(work) == sum(served.stats.inferences.values())


def with_talk(film, start_s, end_s):
    """A copy of the film with a sound track, in which someone talks between these times."""
    path, rate = film.with_name("talking.mkv"), 16_000
    with av.open(str(film)) as source, av.open(str(path), "w") as out:
        picture = out.add_stream_from_template(source.streams.video[0])
        sound = out.add_stream("flac", rate, layout="mono")
        samples = np.zeros(source.duration * rate // av.time_base, np.int16)
        samples[start_s * rate : end_s * rate] = vowels(0, (end_s - start_s) * rate)
        frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
        frame.sample_rate, frame.pts = rate, 0
        packets = [packet for packet in source.demux() if packet.size]
        for packet in packets:
            packet.stream = picture
        packets += [*sound.encode(frame), *sound.encode()]
        out.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


@pytest.fixture(scope="module")
def ends_in_black(tmp_path_factory):
    """Cards from 28 s, a roll from 37 s, and black from 53 s to 61 s."""
    path = tmp_path_factory.mktemp("black") / "film.mp4"
    return render(path, story(4), cards(), roll(16), black(8))


def test_talk_under_the_first_cards_is_story(ends_in_black):
    (silent,) = tailslate.analyze(ends_in_black).markers
    (credits,) = tailslate.analyze(with_talk(ends_in_black, 20, 37)).markers
    assert silent.start_s == 28
    assert 36.5 <= credits.start_s <= 39


def test_talk_over_the_black_after_the_credits_is_a_scene(ends_in_black):
    credits, scene = tailslate.analyze(with_talk(ends_in_black, 55, 61)).markers
    assert (credits.attributes, scene.type) == ({"final": False}, "extra_scene")
    assert 53 <= scene.start_s <= 55.5
    assert scene.end_s == 60.999  # The end of the film, in Matroska's milliseconds.


def test_a_roll_needs_no_known_word(analyze):
    assert spans(analyze(story(4), unknown_words(14))) == [("end_credits", near(28), 42)]


def unknown_words(seconds):
    sheet = np.zeros((HEIGHT + 2 * RATE * seconds, WIDTH, 3), np.uint8)
    letters = np.random.default_rng(0).choice(list("aeioubdgklmnprstvz"), (len(sheet) // 40, 14))
    for row, each in enumerate(letters):
        text = "".join(each[: 6 + row * 5 % 8])
        write(sheet, text, WIDTH / 2, HEIGHT - 30 + 40 * row, 0.7, align=0.5)
    return (sheet[2 * frame :][:HEIGHT] for frame in range(RATE * seconds))
