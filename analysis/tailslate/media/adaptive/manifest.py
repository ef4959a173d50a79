"""What HLS and DASH manifests have in common, and the limits on both."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from tailslate.errors import VideoError

# Three hours of 2 s segments fit, with a signature of 1 kB on each.
MAX_MANIFEST_BYTES = 8 * 2**20
MAX_SEGMENTS = 50_000
# A recording of a live stream may count its time from 1970.
_MAX_TIME_S = 1e10


class Key(NamedTuple):
    """Where an AES-128 key is, and the initialization vector to use with it."""

    url: str
    iv: bytes


class Resource(NamedTuple):
    """A file, or `length` bytes of it from `offset`."""

    url: str
    offset: int = 0
    length: int | None = None
    key: Key | None = None


class MediaSegment(NamedTuple):
    """A few seconds of a rendition, or all of a file that has its own index."""

    data: Resource
    init: Resource | None
    start_s: float
    end_s: float
    """These two are the manifest's times, which may be rounded. Timestamps give the exact ones."""
    run: int
    """Counts periods or discontinuities. Timestamps are continuous within a run."""
    shift_s: float | None = None
    """What to add to a timestamp to get the player's time. DASH says, and HLS does not."""
    gap: bool = False
    """Whether the manifest says that this one is missing."""
    rounded: bool = False
    """Whether the manifest gives its duration in whole seconds."""
    indexed: bool = False
    """Whether it is a whole file with an index, of which the period may show only a part."""
    cut_s: float | None = None
    """Where its DASH period ends."""


class Variant(NamedTuple):
    """A rendition on offer. Its segments are listed on demand, as that may take a request."""

    name: str
    size: tuple[int, int] | None
    bandwidth: int | None
    picture: Callable[[], list[MediaSegment]]
    sound: Callable[[], list[MediaSegment]] = list
    """Empty unless the sound is stored apart from the picture."""


def limited(segments: Iterable[MediaSegment]) -> list[MediaSegment]:
    listed = list(islice(segments, MAX_SEGMENTS + 1))
    if len(listed) > MAX_SEGMENTS:
        raise VideoError(f"the stream has more than {MAX_SEGMENTS:,} media segments")
    if any(each.end_s > _MAX_TIME_S or abs(each.shift_s or 0) > _MAX_TIME_S for each in listed):
        raise VideoError("the manifest gives no duration, or a time that is out of range")
    return listed


def drm_error(system: str) -> VideoError:
    return VideoError(f"the stream is protected by DRM ({system}); submit a copy without it")


def live_error(evidence: str) -> VideoError:
    return VideoError(f"the stream is live ({evidence}); only video on demand can be analysed")
