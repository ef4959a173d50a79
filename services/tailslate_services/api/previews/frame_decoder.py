"""The process that decodes frames for the API. It keeps the last video open."""

from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection

from tailslate.errors import TailslateError
from tailslate.exports.stills import still
from tailslate.media.probe import probe
from tailslate.media.reader import Reader
from tailslate_services.settings.sources import SourceSettings
from tailslate_services.sources.opening import open_preview


def main(channel: Connection) -> None:
    """Receive the settings, and then answer each request with a JPEG or an error."""
    with suppress(EOFError, ConnectionError), ExitStack() as opened:
        settings: SourceSettings = channel.recv()
        readers: dict[tuple[str, str], Reader] = {}
        while True:
            address, summary, max_pixels, at_s, size = channel.recv()
            try:
                if (reader := readers.get((address, summary.fingerprint))) is None:
                    readers.clear()
                    opened.close()
                    opened.push(source := open_preview(address, summary, settings))
                    video, _ = probe(source, max_pixels)
                    reader = opened.enter_context(Reader(source, video, max_pixels))
                    readers[address, summary.fingerprint] = reader
                channel.send(still(reader, at_s, size))
            except TailslateError as error:
                readers.clear()
                channel.send(error)
