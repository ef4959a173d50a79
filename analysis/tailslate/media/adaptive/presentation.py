"""An open HLS or DASH stream: the media segments of the rendition that is read."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from tailslate.errors import VideoError
from tailslate.media.adaptive.manifest import MediaSegment
from tailslate.media.cursor import Meter
from tailslate.media.source import Source, SourceMissingError
from tailslate.video import Rendition

if TYPE_CHECKING:
    from tailslate.media.adaptive.fetcher import Fetcher

# A longer media segment is a file of its own, and is read in ranges as any file is.
_LONG_S = 30
# With more missing in a row than this, the stream is broken, not just damaged.
_MAX_MISSING = 100


class Presentation(AbstractContextManager["Presentation"]):
    """`sound` repeats the picture's segments where they hold both."""

    def __init__(
        self,
        fetcher: "Fetcher",
        rendition: Rendition,
        picture: list[MediaSegment],
        sound: list[MediaSegment],
    ) -> None:
        self.fetcher, self.rendition = fetcher, rendition
        self.picture, self.sound = picture, sound
        self.shifts_s: dict[int, float | None] = {}
        """By run, what HLS timestamps need added to give the player's time, once it is known."""

    def open(self, segment: MediaSegment, meter: Meter) -> Source | None:
        """A media segment behind its initialization section, or None if it is missing."""
        if segment.gap:
            return None
        # Without this nothing can be decoded, so its loss is an error.
        init = self.fetcher.whole(segment.init, meter) if segment.init else b""
        data = segment.data
        with suppress(SourceMissingError):
            if is_long(segment) and not (init or data.offset or data.length or data.key):
                return _RangedFile(self.fetcher, data.url, meter)
            if media := self.fetcher.whole(data, meter):
                return _InMemory(init + media)
        return None

    def available(
        self, segments: Iterable[MediaSegment], meter: Meter
    ) -> Iterator[tuple[MediaSegment, Source | None]]:
        """Each segment with what `open` gives, unless too many in a row are missing."""
        missing = 0
        for segment in segments:
            source = self.open(segment, meter)
            missing = 0 if source else missing + (not segment.gap)
            if missing > _MAX_MISSING:
                raise VideoError(f"more than {_MAX_MISSING} media segments in a row are missing")
            yield segment, source

    def samples(self, meter: Meter) -> list[Source]:
        """The middle and the last media segment. Episodes may begin alike, but differ here."""
        middle = len(self.picture) // 2
        found = []
        for order in (self.picture[middle:] + self.picture[:middle], self.picture[::-1]):
            if not (source := next((s for _, s in self.available(order, meter) if s), None)):
                raise VideoError("the stream's media segments are missing, or their key is wrong")
            found.append(source)
        return found

    @cached_property
    def size(self) -> int:
        """An estimate of the picture's bytes."""
        return self.samples(Meter())[0].size * len(self.picture)

    def close(self) -> None:
        self.fetcher.close()

    def __exit__(self, *exception: object) -> None:
        self.close()


Media = Source | Presentation
"""What a video is read from: one file, or a stream."""


def is_long(segment: MediaSegment) -> bool:
    return segment.indexed or segment.end_s - segment.start_s > _LONG_S


class _InMemory(Source):
    def __init__(self, data: bytes) -> None:
        self._data, self.size = data, len(data)

    def read(self, offset: int, length: int) -> bytes:
        return self._data[offset : offset + length]

    def close(self) -> None:
        """Nothing is held open."""


class _RangedFile(Source):
    def __init__(self, fetcher: "Fetcher", url: str, meter: Meter) -> None:
        self._fetcher, self._url, self._meter = fetcher, url, meter
        self.size = fetcher.size(url)

    def read(self, offset: int, length: int) -> bytes:
        self._fetcher.on_read()
        return self._fetcher.part(self._url, offset, length, self._meter)

    def close(self) -> None:
        """The fetcher holds the file open."""
