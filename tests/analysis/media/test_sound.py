"""Sound is in step with the picture, and the same however a video is cut."""

import random

import av
import numpy as np
import pytest

from tailslate import Sound, Span
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tests.analysis.hearing import BEEPS_S, beeping_film, record
from tests.films import without_mxf_index

KINDS = {
    "aac.mp4": {},
    "aac-44100.mp4": {"sample_rate": 44_100},
    "aac-5.1.mp4": {"layout": "5.1"},
    "edit-list.mp4": {"shift_s": -1.32},
    "late-sound.mp4": {"sound_s": (2.3, 12)},
    "late-picture.mp4": {"picture_s": (1.4, 12)},
    "fragmented.mp4": {"muxing": {"movflags": "frag_keyframe+delay_moov"}},
    "pcm.mov": {"codec": "pcm_s16le"},
    "short-sound.mkv": {"sound_s": (2.3, 7)},
    "long-sound.mkv": {"codec": "flac", "picture_s": (0, 10)},
    "opus.mkv": {"codec": "libopus"},
    "eac3-5.1.mkv": {"codec": "eac3", "layout": "5.1(side)"},
    "aac.ts": {"shift_s": 100},
    "ac3-5.1.ts": {"codec": "ac3", "layout": "5.1(side)", "shift_s": 7, "sound_s": (1.1, 12)},
    "mp2.mpg": {"codec": "mp2", "picture_codec": "mpeg2video", "shift_s": 1},
    "pcm.avi": {"codec": "pcm_s16le", "picture_codec": "mpeg4"},
}


def assert_in_step(heard):
    """Each flash has its beep, to 5 ms. Returns how many there were."""
    video, samples = heard.video, np.concatenate(list(heard.windows.values()))
    loud = np.flatnonzero(np.abs(samples) > samples.max() / 2)
    beeps_s = loud[np.diff(loud, prepend=-Sound.rate) > Sound.rate / 4] / Sound.rate
    flashes_s = [video.seconds(time) for time in heard.flashes]
    assert samples.max() > 3000
    for beep_s in beeps_s:
        assert min(abs(beep_s - flash_s) for flash_s in flashes_s) < 0.005
    return len(beeps_s)


def assert_same(one, other):
    assert list(one.windows) == list(other.windows)
    for start, samples in one.windows.items():
        np.testing.assert_array_equal(samples, other.windows[start])


@pytest.mark.parametrize("name", KINDS)
def test_any_segmentation_yields_the_same_sound_in_step_with_the_picture(tmp_path, name):
    path, chance = beeping_film(tmp_path / name, **KINDS[name]), random.Random(name)
    window_s = chance.choice([0.7, 1, 1.6])
    whole = record(path, 1000, window_s)
    start_s, end_s = KINDS[name].get("sound_s", (0, 12))
    assert assert_in_step(whole) == sum(start_s < time_s < end_s for time_s in BEEPS_S)
    assert not whole.result.warnings
    for _ in range(2):
        assert_same(whole, record(path, chance.uniform(0.3, 5), window_s))

    starts, length = list(whole.windows), whole.video.ticks(window_s)
    with FileSource(path) as source, Reader(source, probe(source)[0]) as reader:
        for start in chance.sample(starts, len(starts)):
            samples = reader.samples(Span(start, start + length))
            np.testing.assert_array_equal(samples, whole.windows[start])


def test_sound_follows_the_picture_across_a_jump_in_the_timestamps(tmp_path):
    parts = [beeping_film(tmp_path / f"{at}.ts", shift_s=at).read_bytes() for at in (500, 20)]
    (path := tmp_path / "joined.ts").write_bytes(b"".join(parts))
    whole = record(path, 1000, 2)
    assert whole.video.track.restamp
    assert assert_in_step(whole) == 2 * len(BEEPS_S)
    assert_same(whole, record(path, 5, 2))


@pytest.mark.parametrize("card_first", [True, False])
@pytest.mark.parametrize("suffix", ["ts", "vob"])
def test_a_clock_that_restarts_near_either_end_loses_no_time(tmp_path, suffix, card_first):
    """The card is a small part of the bytes, and its clock starts as the film's does."""
    codecs = {"codec": "mp2", "grain": True, "shift_s": 1}
    codecs["picture_codec"] = "mpeg2video" if suffix == "vob" else "libx264"
    film = beeping_film(tmp_path / f"film.{suffix}", **codecs).read_bytes()
    card_s = (0, 0.48)
    card = beeping_film(tmp_path / f"card.{suffix}", picture_s=card_s, sound_s=card_s, **codecs)
    parts = [card.read_bytes(), film] if card_first else [film, card.read_bytes()]
    (path := tmp_path / f"joined.{suffix}").write_bytes(b"".join(parts))
    whole = record(path, 1000, 2)
    assert whole.result.video.duration_s == pytest.approx(12.48, abs=0.05)
    flashes_s = [whole.video.seconds(time) - 0.48 * card_first for time in whole.flashes]
    assert flashes_s == pytest.approx(BEEPS_S, abs=0.03)
    assert assert_in_step(whole) == len(BEEPS_S)
    assert_same(whole, record(path, 3, 2))


def test_sound_is_in_step_in_an_mxf_file_with_no_index(tmp_path):
    path = beeping_film(tmp_path / "film.mxf", codec="pcm_s16le", picture_codec="mpeg2video")
    whole = record(without_mxf_index(path), 1000, 2)
    assert whole.video.track.checkpoints
    assert assert_in_step(whole) == len(BEEPS_S)
    assert_same(whole, record(path, 3, 2))


def test_a_track_is_silent_before_it_starts_and_after_it_ends(tmp_path):
    heard = record(beeping_film(tmp_path / "film.mkv", sound_s=(2.3, 6.5)), 3, 1)
    audible = [bool(samples.any()) for samples in heard.windows.values()]
    assert audible[:12] == [2 <= second < 7 for second in range(12)]


@pytest.mark.parametrize("name", ["film.mp4", "film.mkv", "film.ts"])
@pytest.mark.parametrize("shared_bytes", [2**26, 2**21])
def test_frames_and_sound_share_one_read(tmp_path, monkeypatch, name, shared_bytes):
    for module in ("media.cursor", "engine.scanner"):
        monkeypatch.setattr(f"tailslate.{module}.SHARED_BYTES", shared_bytes)
    path = beeping_film(tmp_path / name, grain=True)
    with FileSource(path) as source:
        probing = probe(source)[1]
    assert path.stat().st_size > 2**21
    read = record(path, 1000, 1).result.stats.bytes_read - probing.bytes_read
    assert read < 1.1 * path.stat().st_size


def test_listening_alone_decodes_no_picture(tmp_path):
    heard = record(beeping_film(tmp_path / "film.mkv"), 5, 1, looks=False)
    assert len(heard.windows) >= 12
    assert heard.result.stats.frames_decoded == 1  # The probe's.


@pytest.mark.parametrize("fault", ["unknown codec", "garbage"])
def test_sound_that_cannot_be_decoded_is_left_out_with_a_warning(tmp_path, fault):
    path = beeping_film(tmp_path / "film.mkv", codec="ac3")
    data = path.read_bytes()
    if fault == "garbage":
        with av.open(str(path)) as container:
            for packet in filter(None, map(bytes, container.demux(audio=0))):
                data = data.replace(packet, b"\x55" * len(packet))
    else:
        data = data.replace(b"A_AC3", b"A_XYZ")
    path.write_bytes(data)
    heard = record(path, 5, 4)
    assert len(heard.flashes) == len(BEEPS_S)
    assert not heard.windows
    assert heard.result.warnings == [
        "the sound cannot be decoded, first near 0.0 s; it was left out"
    ]
