"""Connections and transactions, made to behave alike on SQLite and PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Self, TypeVar

from sqlalchemy import (
    URL,
    Engine,
    Executable,
    Select,
    create_engine,
    event,
    func,
    make_url,
    select,
    text,
)
from sqlalchemy.engine.interfaces import DBAPIConnection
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

_ON_CONNECT = {
    "sqlite": ["PRAGMA busy_timeout=30000", "PRAGMA journal_mode=WAL", "PRAGMA foreign_keys=ON"],
    # A process that freezes in a transaction must not keep a job's row locked.
    "postgresql": ["SET idle_in_transaction_session_timeout='10s'"],
}
# Notice a database that has gone silent, as after a failover, in seconds and not in hours.
_POSTGRES_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 30_000}


class Database:
    """Our tables and DBOS's queue share a database, so one transaction can change both."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(_parse(url))
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.queue = TaskQueue(self.engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.engine.dispose()

    def read(self) -> Session:
        return Session(self.engine)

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


def _engine(url: URL) -> Engine:
    # Parameters hold URLs with their secrets, which must stay out of errors and so of logs.
    if url.drivername == "sqlite":
        engine = sqlite_engine(url)
    else:
        timeouts = {key: value for key, value in _POSTGRES_TIMEOUTS.items() if key not in url.query}
        engine = create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=timeouts)

    @event.listens_for(engine, "connect")
    def prepare(connection: DBAPIConnection, record: object) -> None:
        for statement in _ON_CONNECT[engine.dialect.name]:
            connection.cursor().execute(statement)
        connection.commit()

    return engine
