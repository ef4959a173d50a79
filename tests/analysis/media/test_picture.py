"""Pipelines see the picture as a player shows it."""

from fractions import Fraction

import av
import numpy as np
import pytest

from tailslate import Look, PipelineError
from tailslate.media.batches import batches
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate.media.source import FileSource
from tests.films import encode

RED, GREEN, BLUE, GREY = (200, 30, 30), (30, 200, 30), (30, 30, 200), (20, 20, 20)
CORNERS = np.array([[RED, GREEN], [BLUE, GREY]], np.uint8)


def card(width=128, height=64):
    return CORNERS.repeat(height // 2, axis=0).repeat(width // 2, axis=1)


def shown(path, **look):
    with FileSource(path) as source:
        video, _ = probe(source)
        with Reader(source, video) as reader:
            looks = [Look(span=video.span, size=(16, 16), **look)]
            return video, list(batches(reader, looks, video.span))


def assert_corners(pixels, expected):
    np.testing.assert_allclose(pixels[3::9, 3::9], expected, atol=5)


@pytest.mark.parametrize(
    ("pix_fmt", "colorspace", "color_range"),
    [
        ("yuv420p", "ITU601", "MPEG"),
        ("yuv420p", "ITU709", "MPEG"),
        ("yuv420p", "ITU709", "JPEG"),
        ("yuv420p10le", "ITU709", "MPEG"),
        ("yuv422p10le", "ITU601", "JPEG"),
        ("yuv444p", "ITU709", "MPEG"),
        ("bgr0", "ITU709", "JPEG"),
    ],
)
def test_colours_survive_any_range_matrix_and_depth(tmp_path, pix_fmt, colorspace, color_range):
    frame = av.VideoFrame.from_ndarray(card(), format="rgb24").reformat(
        format=pix_fmt, dst_colorspace=colorspace, dst_color_range=color_range
    )
    with av.open(str(tmp_path / "card.mkv"), "w") as container:
        stream = container.add_stream("ffv1", rate=24, width=128, height=64, pix_fmt=pix_fmt)
        if pix_fmt != "bgr0":
            stream.codec_context.colorspace = {"ITU601": 6, "ITU709": 1}[colorspace]
            stream.codec_context.color_range = {"MPEG": 1, "JPEG": 2}[color_range]
        container.mux([*stream.encode(frame), *stream.encode()])

    _, (batch,) = shown(tmp_path / "card.mkv")
    assert_corners(batch.pixels[0], CORNERS)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_rotation_and_reflection_are_applied(tmp_path, quarter_turns, mirrored):
    def prepare(stream):
        stream.set_display_rotation(90 * quarter_turns, hflip=mirrored)

    video, (batch,) = shown(encode(tmp_path / "phone.mp4", [card()] * 3, prepare=prepare))

    turned = np.rot90(CORNERS, quarter_turns)
    assert_corners(batch.pixels[0], turned[:, ::-1] if mirrored else turned)
    assert (video.width, video.height) == ((64, 128) if quarter_turns % 2 else (128, 64))


def test_width_and_crops_are_as_displayed_with_wide_pixels(tmp_path):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    video, (batch,) = shown(encode(tmp_path / "dvd.mp4", [card()] * 3, prepare=prepare), crops=True)

    assert (video.width, video.height) == (192, 64)
    crop = batch.crop(0, 0.5, 0, 1, 0.5)
    assert crop.shape == (32, 96, 3)
    np.testing.assert_allclose(crop[16, 48], GREEN, atol=5)


def test_a_crop_must_have_been_asked_for(tmp_path):
    _, (batch,) = shown(encode(tmp_path / "card.mp4", [card()] * 3))
    with pytest.raises(PipelineError, match="crops=True"):
        batch.crop(0, 0, 0, 1, 1)


def test_a_change_of_size_mid_stream_changes_nothing(tmp_path):
    small = encode(tmp_path / "small.ts", [card()] * 24, times=range(24, 48))
    large = encode(tmp_path / "large.ts", [card(256, 128)] * 24, times=range(48, 72))
    (tmp_path / "both.ts").write_bytes(small.read_bytes() + large.read_bytes())

    _, (batch,) = shown(tmp_path / "both.ts")

    assert len(batch.times) == 48
    for pixels in batch.pixels:
        assert_corners(pixels, CORNERS)
