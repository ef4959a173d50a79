"""A SQLite database's files: private to their owner, and named in the error if they are damaged."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import OperationalError

from tailslate_services.runtime.private import make_private

_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_PRAGMAS = ("busy_timeout=30000", "journal_mode=WAL", "foreign_keys=ON")


def sqlite_engine(url: URL) -> Engine:
    path = Path(url.database or "").resolve()
    # It holds URLs' passwords and webhooks' secrets. SQLite gives a new journal the same mode.
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    for suffix in ("", "-wal", "-shm", "-journal"):
        make_private(Path(f"{path}{suffix}"))
    engine = create_engine(url, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, record: object) -> None:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "handle_error")
    def report_damage_as_outage(context: ExceptionContext) -> None:
        if getattr(context.original_exception, "sqlite_errorname", "").startswith(_DAMAGE):
            raise _damage_error(path)

    return engine


def check_integrity(engine: Engine) -> None:
    """Raises if the file is damaged. This reads all of it."""
    with engine.connect() as connection:
        if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise _damage_error(Path(engine.url.database or ""))


def _damage_error(path: Path) -> OperationalError:
    message = (
        f"{path} is damaged; restore it from a backup, "
        "or move it and its -wal file away to start with no jobs and no corrections"
    )
    return OperationalError(None, None, sqlite3.OperationalError(message))
