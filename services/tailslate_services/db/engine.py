"""Connections and transactions, made to behave alike on SQLite and PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Self, TypeVar

from sqlalchemy import URL, Engine, Executable, Select, func, make_url, select, text
from sqlalchemy.exc import (
    ArgumentError,
    DBAPIError,
    InterfaceError,
    InternalError,
    OperationalError,
)
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session

from tailslate_services.db.clock import CLOCK
from tailslate_services.db.errors import DatabaseError
from tailslate_services.db.queue import TaskQueue
from tailslate_services.db.sqlite import sqlite_engine
from tailslate_services.db.tables import now

T = TypeVar("T")

OUTAGES = (OperationalError, InterfaceError, InternalError, PoolTimeoutError)
"""What is raised when the database is down, full, busy or damaged, or has ended our session."""


class Database:
    """Our tables and DBOS's queue share a database, so one transaction can change both."""

    def __init__(self, url: str, *, for_worker: bool = False) -> None:
        self.engine = _engine(_parse(url), for_worker)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.queue = TaskQueue(self.engine)
        # In PostgreSQL each statement has its own snapshot anyway, so reads need no transaction.
        options = {} if self.is_sqlite else {"isolation_level": "AUTOCOMMIT"}
        self._reader = self.engine.execution_options(**options)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.engine.dispose()

    def read(self) -> Session:
        return Session(self._reader)

    @contextmanager
    def write(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session, session.begin():
            if self.is_sqlite:  # SQLite ignores `FOR UPDATE`, so take its one write lock.
                session.execute(text("BEGIN IMMEDIATE"))
            yield session

    def all(self, query: Select[T]) -> Sequence[T]:
        with self.read() as session:
            return session.scalars(query).all()

    def first(self, query: Select[T]) -> T | None:
        return next(iter(self.all(query.limit(1))), None)

    def execute(self, statement: Executable) -> None:
        """Run one statement in a transaction of its own."""
        with self.write() as session:
            session.execute(statement)

    def clock(self, session: Session) -> datetime:
        """Read the database's clock, which also corrects this process's `now()`."""
        if self.is_sqlite:
            return now()
        return CLOCK.synchronize(lambda: session.scalars(select(func.clock_timestamp())).one())

    def use_timeouts(self) -> None:
        """From now on, treat a frozen PostgreSQL as down, instead of waiting for it.

        This is not for migrations, which may be slow, nor for workers: if DBOS gave up on a commit
        that took effect later, its worker would hold a task that it never runs.
        """
        if not self.is_sqlite:
            from tailslate_services.db.timeouts import add_timeouts  # Importing psycopg is slow.

            add_timeouts(self.engine)


def cause(error: Exception) -> str:
    """The first line of an error's message, without the SQL statement."""
    inner = error.orig if isinstance(error, DBAPIError) else error
    return str(inner).partition("\n")[0]


def _parse(address: str) -> URL:
    expected = "the database URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///PATH"
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise DatabaseError(expected) from None
    if url.get_backend_name() in {"postgres", "postgresql"}:
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in {None, "", ":memory:"}:
        return url
    raise DatabaseError(expected)


def _engine(url: URL, for_worker: bool) -> Engine:
    """Both hide parameters, which hold URLs with their secrets, from errors and so from logs."""
    if url.drivername == "sqlite":
        return sqlite_engine(url)
    from tailslate_services.db.postgres import postgres_engine  # Importing psycopg is slow.

    return postgres_engine(url, for_worker=for_worker)
