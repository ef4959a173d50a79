"""Relays the outbox to Kafka: at least once, and in order for each subject."""

import asyncio
import secrets
import ssl
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest

import structlog
from aiokafka import AIOKafkaProducer

from tailslate_services.db import leases, outbox
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import OutboxRow
from tailslate_services.schemas.events import CONTENT_TYPE
from tailslate_services.settings.group import SettingsError
from tailslate_services.settings.platform import KafkaSettings

log = structlog.get_logger()

# The lease only keeps several API processes from each sending every event. Ordering does not depend
# on it, because every relay starts from the oldest event.
_LEASE = "kafka"
_LEASE_S = 10
_BATCH_EVENTS = 200
_WARN_AFTER_S = 10
# Stopping a producer flushes it, which would never end while the broker is down.
_STOP_TIMEOUT_S = 3


class Relay:
    def __init__(self, db: Database, settings: KafkaSettings) -> None:
        self._db, self._settings = db, settings
        self._tls = _tls_context(settings)
        self._id = secrets.token_hex(8)
        self._producer: AIOKafkaProducer | None = None

    async def flush(self) -> None:
        """Send what is in the outbox. While the brokers are unreachable, this waits or raises."""
        while rows := await asyncio.to_thread(outbox.oldest, self._db, _BATCH_EVENTS):
            if not await asyncio.to_thread(leases.hold, self._db, _LEASE, self._id, _LEASE_S):
                return
            slow = asyncio.get_running_loop().call_later(
                _WARN_AFTER_S, log.warning, "Kafka does not answer; events wait in the outbox"
            )
            try:
                await self._send(rows)
            except Exception:
                await self._disconnect()
                raise
            finally:
                slow.cancel()
            await asyncio.to_thread(outbox.remove, self._db, [row.position for row in rows])

    async def aclose(self) -> None:
        await self._disconnect()
        await asyncio.to_thread(leases.release, self._db, _LEASE, self._id)

    async def _send(self, rows: Iterable[OutboxRow]) -> None:
        producer = self._producer or await self._connect()
        headers = [("content-type", CONTENT_TYPE.encode())]
        for events in _rounds(rows):
            sent = [
                await producer.send(
                    self._settings.kafka_topic,
                    key=row.subject.encode(),
                    value=row.body.encode(),
                    headers=headers,
                )
                for row in events
            ]
            await asyncio.gather(*sent)

    async def _connect(self) -> AIOKafkaProducer:
        settings, password = self._settings, self._settings.kafka_password
        self._producer = AIOKafkaProducer(
            bootstrap_servers=list(settings.kafka),
            client_id="tailslate",
            enable_idempotence=True,
            retry_backoff_ms=500,
            security_protocol=("SASL_" if password else "") + ("SSL" if self._tls else "PLAINTEXT"),
            ssl_context=self._tls,
            sasl_mechanism=settings.kafka_sasl_mechanism,
            sasl_plain_username=settings.kafka_username,
            sasl_plain_password=password and password.get_secret_value(),
        )
        await self._producer.start()
        return self._producer

    async def _disconnect(self) -> None:
        producer, self._producer = self._producer, None
        if producer:
            with suppress(TimeoutError):
                await asyncio.wait_for(producer.stop(), _STOP_TIMEOUT_S)


def _rounds(rows: Iterable[OutboxRow]) -> Iterator[Iterable[OutboxRow]]:
    """Each round has one event per subject, so a later event cannot overtake a refused one."""
    by_subject = defaultdict(list)
    for row in rows:
        by_subject[row.subject].append(row)
    return (filter(None, events) for events in zip_longest(*by_subject.values()))


def _tls_context(settings: KafkaSettings) -> ssl.SSLContext | None:
    if not (settings.kafka_tls or settings.kafka_ca_file or settings.kafka_cert_file):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file, password="")
    except OSError as error:
        raise SettingsError(f"cannot load Kafka's TLS files: {error}") from None
    return context
