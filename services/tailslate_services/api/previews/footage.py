"""A job's video, opened again so that people can see it."""

from contextlib import ExitStack

from tailslate.analyzer import is_url
from tailslate.media.http import HttpSource, SourceRefusedError
from tailslate.media.probe import fingerprint_of
from tailslate.media.source import Source
from tailslate_services.settings.sources import SourceSettings
from tailslate_services.sources.addresses import guarded_client
from tailslate_services.sources.opening import check_source, open_source

# From a server that ignores Range, each request of a player is a download of the whole video.
_MAX_DOWNLOAD_BYTES = 64 * 2**20


def open_footage(address: str, fingerprint: str, settings: SourceSettings) -> Source:
    """Only the video that was analysed, so that the API passes on nothing else at its address."""
    with ExitStack() as on_failure:
        source = on_failure.enter_context(_open(address, settings))
        if fingerprint_of(source) != fingerprint:
            raise SourceRefusedError("the source is no longer the video that was analysed")
        on_failure.pop_all()
    return source


def _open(address: str, settings: SourceSettings) -> Source:
    if not is_url(address):
        return open_source(address, settings)
    check_source(address, settings)
    return HttpSource(address, guarded_client(settings.addresses), max_bytes=_MAX_DOWNLOAD_BYTES)
