import weakref
from fractions import Fraction
from itertools import islice, pairwise

import cv2
import numpy as np
import pytest

from benchmarks.shots.every_frame import EveryFrame, starts_of
from benchmarks.shots.film import edit
from benchmarks.shots.footage import Rendered
from tailslate import Batch, Look, Seen, analyze
from tailslate.media import minor_frames
from tailslate.media.probe import probe
from tailslate.media.source import FileSource
from tailslate.pipelines.shots import Shots
from tailslate.pipelines.shots.changes import Change, FrameRun
from tests.analysis.pipelines.pictures import flat
from tests.analysis.steps import run
from tests.films import encode, film, shared, shot

SIZE = (160, 96)
BLACK = flat(0, SIZE)


def take(seed, frames=36):
    return [cv2.resize(picture, SIZE) for picture in islice(Rendered(seed).pictures(), frames)]


def mix(old, new):
    shares = np.linspace(0, 1, len(old) + 2)[1:-1]
    return [cv2.addWeighted(a, 1 - s, b, s, 0) for a, b, s in zip(old, new, shares, strict=True)]


@pytest.fixture
def starts(tmp_path):
    """The first frame and the transition of each shot but the first."""

    def starts(pictures, rate=24):
        shots = analyze(encode(tmp_path / "film.mp4", pictures, rate=rate), "shots").markers
        return [(round(m.start_s * rate), m.attributes["transition"]) for m in shots[1:]]

    return starts


def test_shots_tile_the_video_and_need_no_model(tmp_path):
    result = analyze(film(tmp_path / "film.mp4", seconds=7), "shots")
    assert [(m.start_s, m.end_s) for m in result.markers] == [(0, 2), (2, 4), (4, 6), (6, 7)]
    assert [m.attributes["transition"] for m in result.markers] == [None, "cut", "cut", "cut"]
    assert result.models == {}


def test_a_video_of_one_frame_is_one_shot(tmp_path):
    assert len(analyze(encode(tmp_path / "still.mp4", [BLACK]), "shots").markers) == 1


def test_short_shots_are_found_up_to_the_last_frame(starts):
    pictures = take(1, 1) + take(2, 20) + take(3, 4) + take(4, 20) + take(5, 1)
    assert starts(pictures) == [(1, "cut"), (21, "cut"), (25, "cut"), (45, "cut")]


def test_a_cut_is_found_in_the_dark_and_in_a_letterbox(starts):
    dark = [picture // 5 for picture in take(1) + take(2)]
    assert starts(np.pad(dark, [(0, 0), (16, 16), (0, 0), (0, 0)])) == [(36, "cut")]


def test_a_cut_keeps_its_time_at_a_variable_frame_rate(tmp_path):
    times = [*range(20), *range(25, 85, 3), *range(90, 110)]
    path = encode(tmp_path / "film.mp4", take(1, 30) + take(2, 30), times=times)
    assert [m.start_s for m in analyze(path, "shots").markers] == [0, round(55 / 24, 3)]


@pytest.mark.parametrize(("rate", "length"), [(24, 8), (24, 24), (60, 60)])
def test_a_dissolve_parts_two_shots_near_its_middle(starts, rate, length):
    old, new = take(1, 48 + length), take(2, 48 + length)
    [(frame, kind)] = starts(old[:48] + mix(old[48:], new[:length]) + new[length:], rate)
    assert kind == "dissolve"
    assert frame == pytest.approx(48 + length / 2, abs=length / 4)


@pytest.mark.parametrize("level", [0, 255])
def test_a_fade_out_and_in_is_one_transition(starts, level):
    old, new, blank = take(1, 48), take(2, 48), [flat(level, SIZE)] * 12
    pictures = old[:36] + mix(old[36:], blank) + blank[:4] + mix(blank, new[:12]) + new[12:]
    assert starts(pictures) == [(pytest.approx(50, abs=1), "fade")]


def test_a_long_black_is_a_shot_but_an_opening_fade_is_not(starts):
    old = take(1, 48)
    pictures = mix([BLACK] * 12, old[:12]) + old[12:] + [BLACK] * 36 + take(2)
    assert starts(pictures) == [(48, "cut"), (84, "cut")]


@pytest.mark.parametrize("glare", [[255], [120, 120], [255, 150, 60], [200, 0, 0, 200]])
def test_a_flash_is_no_cut(starts, glare):
    pictures = take(1, 48)
    for frame, levels in enumerate(glare, 20):
        pictures[frame] = cv2.convertScaleAbs(pictures[frame], None, 1, levels)
    assert starts(pictures + take(2)) == [(48, "cut")]


@pytest.mark.parametrize("glare", [[255] * 10, [170] * 20, list(range(255, 0, -20))])
def test_a_long_flash_is_no_cut(starts, glare):
    pictures = take(1, 60)
    for frame, levels in enumerate(glare, 20):
        pictures[frame] = cv2.convertScaleAbs(pictures[frame], None, 1, levels)
    assert starts(pictures + take(2)) == [(60, "cut")]


def test_a_brief_bright_shot_is_no_flash(starts):
    dark = [picture // 3 for picture in take(1, 48)]
    assert starts(dark[:24] + take(2, 10) + dark[24:]) == [(24, "cut"), (34, "cut")]


def test_a_dip_that_is_black_for_one_frame_is_a_fade(starts):
    # Silhouettes keep their contrast up to the last faint frame, so the black comes as a jump.
    # The faint pictures on each side of it are alike, as they are around a flash.
    old = [np.uint8(p > np.median(p)) * 200 for p in take(1, 48)]
    new = [picture // 4 * 3 for picture in old[::-1]]
    black = [BLACK] * 10
    pictures = old[:38] + mix(old[38:], black) + [BLACK] + mix(black, new[:10]) + new[10:]
    assert starts(pictures) == [(48, "fade")]


def test_a_slow_dissolve_between_moving_pictures_is_found_whatever_the_segments(tmp_path):
    old, new = take(1, 104), take(2, 104)
    pictures = old[:40] + mix(old[40:], new[:64]) + new[64:]
    path = encode(tmp_path / "film.mp4", pictures, options={"g": "5"})
    _, second = markers = run(path, "shots", 1000).markers
    assert second.attributes["transition"] == "dissolve"
    assert second.start_s * 24 == pytest.approx(72, abs=16)
    assert run(path, "shots", 0.7).markers == markers


def test_a_sudden_fast_pan_is_no_cut(starts):
    [scenery] = shot(1, 1, (640, 96))
    lefts = [0] * 20 + list(range(0, 480, 24)) + [480] * 20
    assert starts([scenery[:, left : left + 160] for left in lefts]) == []


def test_something_that_rushes_into_the_picture_is_no_cut(starts):
    pictures, [thing] = take(1, 48), take(2, 1)
    for frame in range(24, 48):
        width = min(96, 32 * (frame - 23))
        pictures[frame][:, :width] = thing[:, -width:]
    assert starts(pictures) == []


def test_the_shots_do_not_depend_on_the_segments(tmp_path):
    truth = []
    pictures = edit([[Rendered(100 * n, 60)] for n in range(20)], 7, 10, truth)
    path = encode(
        tmp_path / "film.mp4", (cv2.resize(p, SIZE) for p in pictures), options={"g": "5"}
    )
    whole, *parted = (run(path, "shots", segment_s).markers for segment_s in (1000, 3, 0.4))
    assert {marker.attributes["transition"] for marker in whole} == {
        None,
        "cut",
        "dissolve",
        "fade",
    }
    assert len(whole) == len(truth) + 1
    assert parted == [whole, whole]


def test_a_real_film_is_tiled_by_its_shots():
    result = analyze(shared("footage/bbb_trailer.webm"), "shots")
    assert len(result.markers) > 10
    assert all(a.end_s == b.start_s for a, b in pairwise(result.markers))
    assert result.markers[-1].end_s == result.video.duration_s


def test_a_run_of_frames_frees_its_pictures_without_the_garbage_collector():
    frames = FrameRun(np.zeros((3, 48, 80, 3), np.uint8), Fraction(24))
    frames.change(2)
    alive = weakref.ref(frames)
    del frames
    assert alive() is None


@pytest.fixture
def blind_skimming(monkeypatch):
    """Packets' sizes give no warning, as at a constant bit rate. Every other frame is skipped."""
    monkeypatch.setattr(minor_frames, "_STEADY_SIZE_RATIOS", (0, 1e6))
    monkeypatch.setattr(minor_frames, "_MAX_SIZE_SHARE", 1e6)


def with_b_frames(path, pictures):
    return encode(path, pictures, options={"x264-params": "bframes=3:b-adapt=0:scenecut=0"})


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_a_cut_at_or_after_a_skipped_frame_is_still_exact(tmp_path, blind_skimming, suffix):
    pictures = [p for seed in range(5) for p in take(seed, 21)] + [BLACK] * 29 + take(6, 21)
    path = with_b_frames(tmp_path / f"film.{suffix}", pictures)
    whole, parted = (run(path, "shots", segment_s) for segment_s in (1000, 0.4))
    assert starts_of(whole) == dict.fromkeys([21, 42, 63, 84, 105, 134], "cut")
    assert parted.markers == whole.markers


async def test_a_closer_look_says_nothing_of_a_frame_with_none_before_it(tmp_path):
    with FileSource(film(tmp_path / "film.mp4", seconds=1)) as source:
        video, _ = probe(source)
    look, pixels = Look(span=video.span, size=(80, 48), purpose="5"), np.zeros((2, 48, 80, 3), "u1")
    first, second = await Shots().observe(Batch(video, look, [5, 6], pixels, pixels[:0]), None)
    assert (first, second.closer) == (None, True)


def test_skipping_saves_decoding_and_hardly_moves_a_dissolve(tmp_path, blind_skimming):
    old, new = take(1, 61), take(2, 61)
    path = with_b_frames(tmp_path / "film.mp4", old[:45] + mix(old[45:], new[:16]) + new[16:])
    skimmed, whole = (run(path, {"shots": each}, 1000) for each in (Shots(), EveryFrame()))
    [(frame, kind)], [exact] = starts_of(skimmed).items(), starts_of(whole)
    assert (frame, kind) == (pytest.approx(exact, abs=2), "dissolve")
    assert skimmed.stats.frames_decoded < 0.6 * whole.stats.frames_decoded


def test_a_cut_in_fast_motion_is_found_in_a_real_film():
    # Across the skipped frames before it, the motion is nearly as large as the cut.
    assert starts_of(analyze(shared("films/sintel_trailer.mp4"), "shots"))[571] == "cut"


@pytest.mark.parametrize(("exact_fit", "shots"), [(0, 1), (0.6, 2)])
def test_a_lone_window_with_skipped_frames_is_a_dissolve_only_if_seen_again(
    tmp_path, exact_fit, shots
):
    with FileSource(film(tmp_path / "film.mp4", seconds=3)) as source:
        video, _ = probe(source)
    end, first = 48 * video.frame_ticks, list(Shots().look(video, Seen([], {})))
    history = [(end, Change(dissolve=0.6, window_frames=16, since_skip=8))]
    [look] = Shots().look(video, Seen(first, {}, history=history))
    assert look.span.start < end - 16 * video.frame_ticks < end < look.span.end
    history.append((end, Change(dissolve=exact_fit, window_frames=16, closer=True)))
    assert len(list(Shots().conclude(video, Seen(first, {}, history=history)))) == shots
