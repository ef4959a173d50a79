"""Posts the event that ends a job to its webhook, signed as in the Standard Webhooks scheme."""

import hmac
import time
from base64 import b64encode
from concurrent.futures import Future, ThreadPoolExecutor

import httpx
import structlog

from tailslate_services.db import deliveries
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import DeliveryRow
from tailslate_services.schemas.events import CONTENT_TYPE
from tailslate_services.settings.sources import AddressSettings
from tailslate_services.sources.addresses import UrlRefusedError, guarded_client

log = structlog.get_logger()

# Short at first, to outlast a restart, then long enough for someone to repair the receiver.
_BACKOFF_S = (1, 5, 30, 120, 600, 1800, 3600, 4 * 3600, 8 * 3600, 12 * 3600)
_TIMEOUT_S = 10
# If this process dies during a call, another repeats the call after this long.
_LEASE_S = 60
# Calls have their own threads, so that slow receivers cannot hold up the API.
_CALLS_AT_ONCE = 16


def _sign(secret: str, event_id: str, timestamp: int, body: str) -> str:
    digest = hmac.digest(secret.encode(), f"{event_id}.{timestamp}.{body}".encode(), "sha256")
    return f"v1,{b64encode(digest).decode()}"


class Webhooks:
    def __init__(self, db: Database, settings: AddressSettings) -> None:
        self._db = db
        self._client = guarded_client(settings)
        self._threads = ThreadPoolExecutor(_CALLS_AT_ONCE, "webhook")
        self._calls: set[Future[None]] = set()

    def send_due(self) -> None:
        """Start the calls that are due, up to the number of free threads."""
        for call in [call for call in self._calls if call.done()]:
            self._calls.remove(call)
            call.result()
        for delivery in deliveries.claim(self._db, _CALLS_AT_ONCE - len(self._calls), _LEASE_S):
            self._calls.add(self._threads.submit(self._deliver, delivery))

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._client.close()

    def _deliver(self, delivery: DeliveryRow) -> None:
        give_up = delivery.attempts > len(_BACKOFF_S)
        try:
            status = self._post(delivery)
            if httpx.codes.is_success(status):
                deliveries.finish(self._db, delivery, "delivered")
                return
            cause = f"it answered {status}"
        except UrlRefusedError as error:
            cause, give_up = str(error), True
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            cause = type(error).__name__  # Its message may quote the URL.
        log.warning("webhook failed", job_id=delivery.job_id, cause=cause, giving_up=give_up)
        if give_up:
            deliveries.finish(self._db, delivery, "failed")
        else:
            deliveries.postpone(self._db, delivery, _BACKOFF_S[delivery.attempts - 1])

    def _post(self, delivery: DeliveryRow) -> int:
        timestamp = int(time.time())
        headers = {
            "Content-Type": CONTENT_TYPE,
            "Webhook-Id": delivery.event_id,
            "Webhook-Timestamp": str(timestamp),
            "Webhook-Signature": _sign(
                delivery.secret, delivery.event_id, timestamp, delivery.body
            ),
        }
        # As a stream, so that the answer's body is never read.
        with self._client.stream(
            "POST", delivery.url, content=delivery.body, headers=headers, timeout=_TIMEOUT_S
        ) as response:
            return response.status_code
