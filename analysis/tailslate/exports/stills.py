"""Single frames of a video as JPEG, for people to look at."""

from fractions import Fraction

import cv2

from tailslate.errors import VideoError
from tailslate.media.picture import to_pixels
from tailslate.media.reader import Reader

_JPEG_QUALITY = 85  # High enough to keep small text readable.


def still(reader: Reader, at_s: float, size: int) -> bytes:
    """The frame that begins nearest to a time, fitted into a square of `size` and not enlarged."""
    video = reader.video
    # Seek half a frame early, since seconds and a container's timestamps are both rounded.
    time = min(video.ticks(at_s), video.span.end - video.frame_ticks) - video.frame_ticks // 2
    if (frame := reader.frame_from(max(time, video.span.start))) is None:
        raise VideoError(f"no frame can be decoded at {at_s:g} s")
    scale = min(Fraction(size, max(video.width, video.height)), Fraction(1))
    shape = max(1, round(video.width * scale)), max(1, round(video.height * scale))
    pixels = to_pixels(frame.picture, video.track.orientation, shape)
    _, jpeg = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])
    return jpeg.tobytes()
