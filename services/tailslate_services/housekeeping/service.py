"""Periodic work that needs no worker. Every API process runs it, and several can safely at once."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import timedelta
from math import inf

import structlog

from tailslate.engine.artefacts import folder_of
from tailslate_services.db import (
    artefacts,
    deliveries,
    listings,
    outbox,
    retention,
    uploads,
    workers,
)
from tailslate_services.db.engine import Database, cause
from tailslate_services.db.search import passages, pgvector
from tailslate_services.db.tables import now
from tailslate_services.db.tasks import attempts, waits
from tailslate_services.housekeeping.kafka import Relay
from tailslate_services.housekeeping.webhooks import Webhooks
from tailslate_services.runtime.replicas import ServedModels
from tailslate_services.settings.commands import ApiSettings
from tailslate_services.sources.storage import Storage

log = structlog.get_logger()

Chore = Callable[[], Awaitable[None]]

# How often each chore runs.
_RELAY_S = 0.25
_WATCH_S = 1.0
_RECOVERY_S = 2.0
_INDEXING_S = 2.0
_DELETION_S = 5.0
_RETENTION_S = 30.0
_LEFTOVERS_S = 600.0
_AFTER_FAILURE_S = 2.0
# With no Kafka set, the outbox keeps events this long, so that one set soon after gets them all.
_KEEP_UNSENT_EVENTS = timedelta(days=1)


@asynccontextmanager
async def housekeeping(
    settings: ApiSettings, db: Database, storage: Storage, models: ServedModels
) -> AsyncIterator[None]:
    webhooks = Webhooks(db, settings.sources.addresses)

    async def watch_models() -> None:
        await models.refresh()
        await asyncio.to_thread(waits.review, db, models.wait_reason)

    def expire() -> None:
        retention.release_uploads(db, now() - timedelta(days=settings.retention.keep_uploads_days))
        retention.delete_jobs(db, now() - timedelta(days=settings.retention.keep_jobs_days))

    def delete_uploads() -> None:
        for key in uploads.expired(db):
            storage.delete(key)
            uploads.remove(db, key)

    def delete_artefacts(fingerprint: str) -> None:
        for key in list(storage.list(folder_of(fingerprint))):
            storage.delete(key)

    def refresh_listings() -> None:
        listings.refresh(db)

    def drop_leftovers() -> None:
        workers.forget_dead(db)
        storage.drop_unfinished(now() - uploads.MAX_UPLOAD_TIME)
        if not settings.events.kafka:
            outbox.discard_before(db, now() - _KEEP_UNSENT_EVENTS)

    chores: dict[str, tuple[float, Chore]] = {
        "watching Triton": (_WATCH_S, watch_models),
        "recovering tasks": (_RECOVERY_S, _Recovery(db)),
        "calling webhooks": (_WATCH_S, lambda: asyncio.to_thread(webhooks.send_due)),
        "retention": (_RETENTION_S, lambda: asyncio.to_thread(expire)),
        "deleting uploads": (_DELETION_S, lambda: asyncio.to_thread(delete_uploads)),
        "deleting artefacts": (
            _DELETION_S,
            lambda: asyncio.to_thread(artefacts.sweep, db, delete_artefacts),
        ),
        "refreshing listings": (_INDEXING_S, lambda: asyncio.to_thread(refresh_listings)),
        "refreshing passages": (_INDEXING_S, lambda: asyncio.to_thread(passages.refresh, db)),
        "filling pgvector": (_INDEXING_S, lambda: asyncio.to_thread(pgvector.copy_blocks, db)),
        "dropping leftovers": (_LEFTOVERS_S, lambda: asyncio.to_thread(drop_leftovers)),
    }
    async with AsyncExitStack() as stack:
        stack.push_async_callback(models.aclose)
        stack.push_async_callback(asyncio.to_thread, webhooks.close)
        if settings.events.kafka:
            relay = Relay(db, settings.events)
            stack.push_async_callback(relay.aclose)
            chores["relaying to Kafka"] = (_RELAY_S, relay.flush)
        running = [asyncio.create_task(_repeat(name, *chore)) for name, chore in chores.items()]
        try:
            yield
        finally:
            for task in running:
                task.cancel()
            await asyncio.wait(running)


class _Recovery:
    """Requeues dead workers' tasks. After an outage of the database, or a step of its clock, no
    heartbeat looks recent, so this first gives the workers time to send one."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._answered_at = -inf
        self._clock_offset_s: float | None = None

    async def __call__(self) -> None:
        stepped = await asyncio.to_thread(self._check_clock)  # Raises while the database is down.
        if stepped or time.monotonic() - self._answered_at > 2 * workers.HEARTBEAT_S:
            await asyncio.sleep(2 * workers.HEARTBEAT_S)
        if count := await asyncio.to_thread(attempts.recover, self._db):
            log.warning("queued the tasks of dead workers again", tasks=count)
        self._answered_at = time.monotonic()

    def _check_clock(self) -> bool:
        """Whether the database's clock has stepped since the last call."""
        with self._db.read() as session:
            self._db.clock(session)
        offset_s = now().timestamp() - time.monotonic()
        step_s = 0 if self._clock_offset_s is None else offset_s - self._clock_offset_s
        if step_s < -workers.HEARTBEAT_S:
            log.warning("the clock was set back", seconds=round(-step_s))
            # Each backoff has just grown by the step, and an early retry does no harm.
            self._db.queue.end_delays()
            deliveries.make_all_due(self._db)
        self._clock_offset_s = offset_s
        return abs(step_s) > workers.HEARTBEAT_S


async def _repeat(name: str, interval_s: float, chore: Chore) -> None:
    """Run a chore for ever. Log a failure when it first occurs, and log the recovery."""
    failure = None
    while True:
        try:
            await chore()
        except Exception as error:
            if failure != (failure := f"{type(error).__name__}: {cause(error)}"):
                log.warning(f"{name} failed", cause=failure)
            await asyncio.sleep(_AFTER_FAILURE_S)
        else:
            if failure:
                log.info(f"{name} works again")
            failure = None
            await asyncio.sleep(interval_s)
