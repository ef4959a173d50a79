"""The child processes that decode frames for the API."""

import asyncio
from contextlib import suppress

import psutil
import pytest

from tailslate import VideoError
from tailslate.media.probe import probe
from tailslate.media.source import FileSource
from tailslate.result import VideoSummary
from tailslate_services.api.previews.frames import Decoders
from tailslate_services.db.jobs import ProbedSource
from tailslate_services.settings.loading import load
from tailslate_services.settings.sources import SourceSettings
from tests.films import growing
from tests.servers import eventually


def decoder_of(parent):
    for child in parent.children():
        with suppress(psutil.Error):
            if any(word.endswith("frame_decoder") for word in child.cmdline()):
                return child
    return None


@pytest.mark.parametrize(("trouble", "cause"), [("kill", "crashed"), ("suspend", "gave no frame")])
async def test_a_decoder_that_dies_or_hangs_costs_one_frame(clip, videos, trouble, cause):
    with FileSource(clip) as source:
        video = ProbedSource(str(clip), VideoSummary.of(probe(source)[0]))
    async with Decoders(load(SourceSettings, {"allow_folders": str(videos)})).borrow() as decoder:
        usual_s = decoder.timeout_s
        decoder.timeout_s = 3 if trouble == "suspend" else usual_s
        asked = asyncio.create_task(decoder.still(video, 1, 64))
        getattr(
            await asyncio.to_thread(eventually, lambda: decoder_of(psutil.Process())), trouble
        )()
        with pytest.raises(VideoError, match=cause):
            await asked
        decoder.timeout_s = usual_s
        assert (await decoder.still(video, 1, 64)).startswith(b"\xff\xd8")
        decoder.stop()


async def test_a_frame_over_the_size_limit_is_not_previewed(tmp_path):
    path = growing(tmp_path / "grows.ts", (160, 96), (640, 480))
    with FileSource(path) as source:
        video = ProbedSource(str(path), VideoSummary.of(probe(source)[0]))
    settings = load(SourceSettings, {"allow_folders": str(tmp_path)})
    async with Decoders(settings, max_frame_pixels=20_000).borrow() as decoder:
        assert (await decoder.still(video, 0.5, 64)).startswith(b"\xff\xd8")
        with pytest.raises(VideoError, match="frames of 640x480; the limit is 20,000 pixels"):
            await decoder.still(video, 1.5, 64)
        decoder.stop()
