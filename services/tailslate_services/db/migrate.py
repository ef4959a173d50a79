"""Brings a database to this release's schema: ours with Alembic, and DBOS's own."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock
from sqlalchemy import text

from tailslate_services.db import listings
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import DatabaseError
from tailslate_services.db.search import pgvector
from tailslate_services.db.sqlite import check_integrity

# Any number would do, as long as every release takes the same lock.
_ADVISORY_LOCK = int.from_bytes(b"tailslat")


def migrate(db: Database) -> None:
    """Safe to run again, and from several processes at once."""
    with _migration_lock(db):
        if not _is_current(db):
            with db.write() as session:
                config = _config()
                config.attributes["connection"] = session.connection()
                command.upgrade(config, "head")
        pgvector.set_up(db)
        try:
            db.queue.migrate()
        except Exception:
            # DBOS uses a connection of its own, whose errors do not name the file.
            if db.is_sqlite:
                check_integrity(db.engine)
            raise
    listings.refresh_all(db)


@contextmanager
def open_database(url: str, *, migrate_first: bool, for_worker: bool = False) -> Iterator[Database]:
    """Open the database for a service: migrate it, or refuse it if its schema is out of date."""
    if migrate_first:
        with Database(url) as db:
            migrate(db)
    with Database(url, for_worker=for_worker) as db:
        if not (migrate_first or _is_current(db)):
            raise DatabaseError("the database's schema is out of date; run `tailslate migrate`")
        with db.read() as session:
            db.clock(session)  # Before the service stores any time.
        yield db


def _is_current(db: Database) -> bool:
    scripts = ScriptDirectory.from_config(_config())
    with db.read() as session:
        revision = MigrationContext.configure(session.connection()).get_current_revision()
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise DatabaseError(
            f"the database has schema {revision}, from a newer release of Tailslate"
        )
    return revision == scripts.get_current_head()


def _config() -> Config:
    config = Config()
    folder = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


@contextmanager
def _migration_lock(db: Database) -> Iterator[None]:
    if db.is_sqlite:
        with FileLock(f"{db.engine.url.database}.lock"):
            yield
        return
    # The lock lasts for a transaction, because a pooler would not keep a session's lock.
    # DBOS's CREATE INDEX CONCURRENTLY waits for every statement that has a snapshot. So we poll
    # instead of blocking, and bind no parameter, which would keep the snapshot open.
    with db.engine.begin() as connection:
        connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        while not connection.scalar(text(f"SELECT pg_try_advisory_xact_lock({_ADVISORY_LOCK})")):
            time.sleep(0.2)
        yield
