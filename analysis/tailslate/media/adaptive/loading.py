"""Reads a manifest, and chooses the rendition to analyse."""

from contextlib import ExitStack, closing, suppress
from itertools import chain
from typing import Literal

from tailslate.errors import TailslateError, VideoError
from tailslate.media.adaptive import dash, hls
from tailslate.media.adaptive.addresses import is_web, to_address, to_url
from tailslate.media.adaptive.fetcher import Access, Fetcher
from tailslate.media.adaptive.manifest import MediaSegment, Variant, limited
from tailslate.media.adaptive.presentation import Presentation
from tailslate.media.cursor import Cursor, Meter
from tailslate.media.demuxer import Demuxer
from tailslate.video import Rendition

# Finding the size of a variant that states none takes two requests.
_MAX_UNSIZED_VARIANTS = 32


def open_presentation(address: str, access: Access, min_lines: int) -> Presentation:
    with ExitStack() as on_failure:
        fetcher = on_failure.enter_context(closing(Fetcher(url := to_url(address), access)))
        text, url = fetcher.manifest(url)
        protocol: Literal["hls", "dash"] = "dash" if _is_xml(text) else "hls"
        if protocol == "dash":
            periods = dash.periods(text, url)
        elif hls.is_hls(text):
            periods = [hls.variants(text, url, fetcher.manifest)]
        else:
            raise VideoError("not a video but a playlist, and no HLS stream")
        if not (periods and all(periods)):
            raise VideoError("no video stream: the manifest lists none")
        choices = chain.from_iterable(variants for variants in periods if len(variants) > 1)
        if sum(each.size is None for each in choices) > _MAX_UNSIZED_VARIANTS:
            raise VideoError(f"more than {_MAX_UNSIZED_VARIANTS} renditions state no resolution")

        unnamed = Rendition(protocol=protocol, name="", bandwidth=None, min_lines=min_lines)
        presentation = Presentation(fetcher, unnamed, [], [])
        chosen = [_choose(variants, min_lines, presentation) for variants in periods]
        presentation.picture = limited(chain.from_iterable(each.picture() for each in chosen))
        presentation.sound = limited(chain.from_iterable(v.sound() or v.picture() for v in chosen))
        if not presentation.picture:
            raise VideoError("the manifest lists no media segments")
        for each in _urls([*presentation.picture, *presentation.sound]):
            fetcher.check(each)
        main = max(chosen, key=lambda each: sum(s.end_s - s.start_s for s in each.picture()))
        presentation.rendition = unnamed.model_copy(
            update={"name": main.name, "bandwidth": main.bandwidth}
        )
        on_failure.pop_all()
    return presentation


def parts_of(address: str, access: Access) -> set[str] | None:
    """The URLs, as `to_url` spells them, of what a manifest names. None for a plain playlist.

    One that cannot be read names nothing here, and says why when it is analysed.
    """
    with suppress(TailslateError), closing(Fetcher(url := to_url(address), access)) as fetcher:
        text, url = fetcher.manifest(url)
        if not (_is_xml(text) or hls.is_hls(text)):
            return None
        named = (dash if _is_xml(text) else hls).references(text, url)
        return {each if is_web(each) else to_url(to_address(each)) for each in named - {url}}
    return set()


def _is_xml(text: str) -> bool:
    return text.lstrip().startswith("<")


def _choose(variants: list[Variant], min_lines: int, presentation: Presentation) -> Variant:
    """The smallest with enough lines, or else the largest. Of two alike, the lower bit rate."""
    if len(variants) == 1:
        return variants[0]

    def rank(variant: Variant) -> tuple[bool, int, int]:
        lines = min(variant.size or _measure(variant, presentation))  # Of a portrait, its width.
        return lines < min_lines, abs(lines - min_lines), variant.bandwidth or 0

    return min(variants, key=rank)


def _measure(variant: Variant, presentation: Presentation) -> tuple[int, int]:
    """The size of its picture, or zero if it has none."""
    with suppress(VideoError):
        for _, source in presentation.available(variant.picture(), Meter()):
            if source:
                with closing(Demuxer(Cursor(source))) as demuxer:
                    return demuxer.stream.width, demuxer.stream.height
    return 0, 0


def _urls(segments: list[MediaSegment]) -> set[str]:
    parts = {part for segment in segments for part in (segment.data, segment.init) if part}
    return {part.url for part in parts} | {part.key.url for part in parts if part.key}
