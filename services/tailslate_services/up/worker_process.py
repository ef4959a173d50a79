"""The entry point of a worker under `up`, which also tells `up` that it is not frozen.

The heartbeats in the database cannot tell that: a worker that freezes while it holds SQLite's write
lock stops all the others' too.
"""

import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

_KEEPALIVE_S = 1.0


def main(channel: Connection) -> None:
    threading.Thread(target=_send_keepalives, args=[channel], daemon=True).start()
    # Only now, because loading its libraries can take long on a busy machine.
    from tailslate_services.worker import service

    service.main(channel)


def _send_keepalives(channel: Connection) -> None:
    with suppress(OSError):  # `up` has ended.
        while True:
            channel.send_bytes(b"")
            time.sleep(_KEEPALIVE_S)
