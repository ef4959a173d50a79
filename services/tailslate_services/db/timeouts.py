"""Client-side timeouts for PostgreSQL.

The kernel of a frozen server still acknowledges what we send, so no TCP timeout fires, and the
server cannot enforce `statement_timeout`. libpq has a timeout only for connecting.
"""

import threading
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout
from psycopg.pq import TransactionStatus
from sqlalchemy import Engine, event

T = TypeVar("T")

# With the 5 s of the reconnection that follows, this fits in Prometheus's usual 10 s for a scrape.
_PING_S = 3.0
# Longer than the 10 s for which a frozen process can keep a row locked.
_STATEMENT_S = 15.0


def add_timeouts(engine: Engine) -> None:
    engine.dispose()  # The connections that are open have no timeouts.
    breaker = _CircuitBreaker()

    @event.listens_for(engine, "do_connect")
    def connect(dialect: object, record: object, args: Any, options: Any) -> _Connection:
        return breaker.connect(*args, **options)

    # The pool pings a connection before this event.
    @event.listens_for(engine, "checkout")
    def lend(connection: _Connection, *others: object) -> None:
        connection.timeout_s = _STATEMENT_S

    @event.listens_for(engine, "checkin")
    def take_back(connection: _Connection | None, record: object) -> None:
        if connection:
            connection.timeout_s = _PING_S


class _Connection(psycopg.Connection):
    timeout_s = _PING_S

    def wait(self, gen: PQGen[T], *args: Any, **options: Any) -> T:
        """psycopg waits here for every answer from the server."""
        try:
            return super().wait(gen, *args, **{"timeout": self.timeout_s, **options})
        except psycopg.OperationalError:
            if self.pgconn.transaction_status != TransactionStatus.ACTIVE:
                raise
            self.close()  # Or the late answer would be taken for the next statement's.
            raise ConnectionTimeout(f"no answer in {self.timeout_s:g} s") from None


class _CircuitBreaker:
    """After a connection times out, one thread at a time tries again, and the others fail at once.

    Otherwise each request would hold a thread for a whole timeout, and the rest queue behind them.
    """

    def __init__(self) -> None:
        self._timed_out = False
        self._trying = threading.Lock()

    def connect(self, *args: Any, **options: Any) -> _Connection:
        is_trial = self._timed_out
        if is_trial and not self._trying.acquire(blocking=False):
            raise ConnectionTimeout("connection timeout expired")
        timed_out = False
        try:
            connection = _Connection.connect(*args, **options)
            connection.execute("SELECT 1")  # A pooler accepts a connection for a frozen server.
            connection.commit()
            return connection
        except ConnectionTimeout:
            timed_out = True
            raise
        finally:
            self._timed_out = timed_out
            if is_trial:
                self._trying.release()
