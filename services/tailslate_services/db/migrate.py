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
from sqlalchemy import func, select

from tailslate_services.db.engine import Database
from tailslate_services.db.errors import DatabaseError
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
        try:
            db.queue.migrate()
        except Exception:
            # DBOS uses a connection of its own, whose errors do not name the file.
            if db.is_sqlite:
                check_integrity(db.engine)
            raise


@contextmanager
def open_database(url: str, *, migrate_first: bool) -> Iterator[Database]:
    """Open the database for a service: migrate it, or refuse it if its schema is out of date."""
    with Database(url) as db:
        if migrate_first:
            migrate(db)
        elif not _is_current(db):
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
    # Poll for the lock. A blocking call would deadlock with DBOS's CREATE INDEX CONCURRENTLY,
    # which waits for every running statement.
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        while not connection.scalar(select(func.pg_try_advisory_lock(_ADVISORY_LOCK))):
            time.sleep(0.2)
        try:
            yield
        finally:
            connection.execute(select(func.pg_advisory_unlock(_ADVISORY_LOCK)))
