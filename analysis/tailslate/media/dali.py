"""A reader that uses NVIDIA DALI to resize, and to decode where it can, on a GPU if there is one.

DALI reads whole files and counts frames, while we read ranges and go by timestamps. So PyAV still
seeks and demuxes, and hands DALI one GOP (a keyframe and the frames that depend on it) at a time,
as a small file in memory.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import groupby, islice, pairwise

import av
import numpy as np
from nvidia.dali import Pipeline, backend, fn, types

from tailslate.contract import Pixels
from tailslate.media.adaptive.presentation import Media
from tailslate.media.demuxer import Packet, interlaced
from tailslate.media.picture import compose, planes_of
from tailslate.media.reader import Frame, Reader
from tailslate.video import Orientation, Video

_CPU_CODECS = {"vp9"}
_GPU_CODECS = {"h264", "hevc", "vp9"}

# DALI needs a whole GOP in memory, so PyAV decodes videos with longer ones than this.
_LONGEST_GOP_S = 30


class DaliReader(Reader):
    resize_batch_size = 8
    """Frames wait at full size until they are resized: 100 MB of them at 4K."""

    def __init__(self, source: Media, video: Video, max_frame_pixels: int | None = None) -> None:
        super().__init__(source, video, max_frame_pixels)
        self._gpu = backend.GetCUDADeviceCount() > 0
        self._resizer = cache(self._new_resizer)
        self._dali_decodes = (
            not video.rendition  # A stream's codec may change along the way.
            and _suits_dali(video, self._gpu)
            and not interlaced(self._demuxer.stream)
        )

    def resize(self, pictures: Sequence[av.VideoFrame], size: tuple[int, int]) -> list[Pixels]:
        orientation = self.video.track.orientation
        stored = (size[1], size[0]) if orientation.transpose else size
        pixels = []
        for pixel_format, group in groupby(pictures, lambda picture: picture.format.name):
            alike = [(picture, planes_of(picture)) for picture in group]
            images = [np.atleast_3d(np.ascontiguousarray(p)) for _, planes in alike for p in planes]
            (output,) = self._resizer(stored, pixel_format).run(images=images)
            resized = map(np.array, output.as_cpu())
            pixels += [
                compose(picture, list(islice(resized, len(planes))), orientation)
                for picture, planes in alike
            ]
        return pixels

    def close(self) -> None:
        self._resizer.cache_clear()
        super().close()

    def _decode(self, packets: Iterable[Packet]) -> Iterator[Frame]:
        if not self._dali_decodes:
            yield from super()._decode(packets)
            return
        for gop, stamps in gops(packets):
            times = [stamp - self._track.origin for stamp in stamps]
            last = times[0] - 1
            # Starting DALI's decoder for a lone keyframe costs more than the frame.
            if len(times) > 1 and self._suits_dali_decoder(gop[0]):
                with suppress(RuntimeError, av.FFmpegError):  # PyAV takes over where DALI fails.
                    for frame in self._decode_by_dali(gop, times):
                        last = frame.time
                        yield frame
            if last < times[-1]:
                yield from (f for f in super()._decode(gop) if last < f.time <= times[-1])

    def _suits_dali_decoder(self, keyframe: Packet) -> bool:
        """Whether a GOP is 8-bit 4:2:0 of the video's size. Either may change in mid-stream."""
        plain = ("yuv420p", self.video.width, self.video.height)
        pictures = [frame.picture for frame in super()._decode([keyframe])]
        return [(p.format.name, p.width, p.height) for p in pictures] == [plain] and (
            pictures[0].color_range != av.video.reformatter.ColorRange.JPEG
        )

    def _decode_by_dali(self, gop: list[Packet], times: list[int]) -> Iterator[Frame]:
        with self._new_pipeline(batch_size=1) as decoder:
            device = "mixed" if self._gpu else "cpu"  # "Mixed" is NVDEC.
            frames = fn.experimental.inputs.video(name="file", sequence_length=1, device=device)
            decoder.set_outputs(frames)
        decoder.build()
        decoder.feed_input("file", [np.frombuffer(as_file(gop, self._demuxer.stream), np.uint8)])
        for time in times:
            if self._interrupted:
                raise InterruptedError
            (output,) = decoder.run()
            self._decoded += 1
            # Only wanted frames are copied from the GPU.
            if time >= self._wanted_time or time == times[0]:
                rgb = np.array(output.as_cpu()[0])[0]
                yield Frame(time, av.VideoFrame.from_numpy_buffer(rgb, format="rgb24"))

    def _new_resizer(self, size: tuple[int, int], pixel_format: str) -> Pipeline:
        """One for each pixel format, since a DALI input keeps the type that it first had."""
        with self._new_pipeline(batch_size=3 * self.resize_batch_size) as resizer:
            images = fn.external_source(name="images", layout="HWC")
            resized = fn.resize(
                images.gpu() if self._gpu else images,
                size=[size[1], size[0]],
                interp_type=types.INTERP_LINEAR,
                antialias=True,
            )
            resizer.set_outputs(resized)
        return resizer

    def _new_pipeline(self, batch_size: int) -> Pipeline:
        return Pipeline(
            batch_size=batch_size,
            num_threads=1,  # Segments are the unit of parallelism.
            device_id=0 if self._gpu else None,
            prefetch_queue_depth=1,
        )


def _suits_dali(video: Video, gpu: bool) -> bool:
    track = video.track
    edges = [video.span.start, *track.keyframes, video.span.end]
    return (
        video.codec in (_GPU_CODECS if gpu else _CPU_CODECS)
        and track.clock == "pts"
        and not track.restamp
        and track.orientation == Orientation()
        and max(end - start for start, end in pairwise(edges)) <= video.ticks(_LONGEST_GOP_S)
    )


def gops(packets: Iterable[Packet]) -> Iterator[tuple[list[Packet], list[int]]]:
    """Each GOP's packets, and the timestamps of its frames.

    In an open GOP the last frames are stored after the next keyframe and depend on it, so the
    packets include that keyframe.
    """

    def stamp(packet: Packet) -> int:
        return packet.pts or 0

    gop: list[Packet] = []
    next_keyframe: Packet | None = None
    for packet in packets:
        if next_keyframe and stamp(packet) > stamp(next_keyframe):
            yield gop, sorted(s for s in map(stamp, gop) if s < stamp(next_keyframe))
            gop, next_keyframe = [next_keyframe], None
        if not gop or stamp(packet) > stamp(gop[0]):
            next_keyframe = packet if gop and packet.is_keyframe else next_keyframe
            gop.append(packet)
    if gop:
        yield gop, sorted(map(stamp, gop))


def as_file(gop: Sequence[Packet], stream: av.VideoStream) -> bytes:
    """A Matroska file of the packets, with evenly spaced timestamps in the original order."""
    ranks = {stamp: rank for rank, stamp in enumerate(sorted(p.pts or 0 for p in gop))}
    file = io.BytesIO()
    with av.open(file, "w", format="matroska") as container:
        output = container.add_stream_from_template(stream, opaque=True)
        for position, packet in enumerate(gop):
            copy = av.Packet(bytes(packet))  # Muxing alters a packet, which PyAV may still need.
            copy.stream, copy.time_base, copy.duration = output, Fraction(1, 25), 1
            copy.dts, copy.pts = position - len(gop), ranks[packet.pts or 0]
            copy.is_keyframe = packet.is_keyframe
            container.mux(copy)
    return file.getvalue()
