"""Connections to PostgreSQL, made directly or through a pooler such as PgBouncer.

A pooler in transaction mode runs each transaction in any of its sessions. So through one, we keep
nothing in a session: no setting, no lock and no prepared statement.
"""

from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg
from sqlalchemy.pool import ConnectionPoolEntry

# Notice a database that has gone silent, as after a failover, in seconds and not in hours.
_TIMEOUTS = {"connect_timeout": 5, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
# A process that freezes in a transaction must not keep a job's row locked.
_IDLE_LIMIT = "idle_in_transaction_session_timeout = '10s'"
# One would not do: on one of the workers, DBOS keeps a connection to hold a lock of its own.
# There is no ping before each use, since a worker retries whatever a lost connection fails.
_WORKER_POOL = {"pool_size": 2, "max_overflow": 0}
_SERVICE_POOL = {"pool_size": 5, "max_overflow": 10, "pool_pre_ping": True}
# A worker repeats a few statements, and planning them costs PostgreSQL more than running them.
_RUNS_BEFORE_PREPARING = 1
_IS_POOLED = "is_pooled"


def postgres_engine(url: URL, *, for_worker: bool) -> Engine:
    timeouts = {key: value for key, value in _TIMEOUTS.items() if key not in url.query}
    pool = _WORKER_POOL if for_worker else _SERVICE_POOL
    engine = create_engine(url, hide_parameters=True, connect_args=timeouts, **pool)
    if for_worker:
        event.listen(engine, "do_connect", _WorkerConnection.open)

    @event.listens_for(engine, "connect")
    def prepare(connection: psycopg.Connection, record: ConnectionPoolEntry) -> None:
        # A pooler greets a client with a process id of its own making.
        server_pid = connection.execute("SELECT pg_backend_pid()").fetchone()
        record.info[_IS_POOLED] = server_pid != (connection.info.backend_pid,)
        if not record.info[_IS_POOLED]:
            connection.execute(f"SET {_IDLE_LIMIT}")
            connection.prepare_threshold = _RUNS_BEFORE_PREPARING if for_worker else None
        connection.commit()

    @event.listens_for(engine, "begin")
    def limit_idling(connection: Connection) -> None:
        level = connection.get_execution_options().get("isolation_level")
        if connection.info[_IS_POOLED] and level != "AUTOCOMMIT":
            connection.exec_driver_sql(f"SET LOCAL {_IDLE_LIMIT}")

    return engine


@event.listens_for(PGDialect_psycopg, "do_connect")
def _prepare_nothing_by_default(dialect: object, record: object, args: Any, options: Any) -> None:
    """For every engine in the process, because DBOS migrates with one of its own."""
    options["prepare_threshold"] = None


class _WorkerConnection(psycopg.Connection):
    @classmethod
    def open(cls, dialect: object, record: object, args: Any, options: Any) -> psycopg.Connection:
        return cls.connect(*args, **options)

    def rollback(self) -> None:
        """Keep the prepared statements. psycopg drops them at each rollback, in case that undid a
        change of schema, and DBOS rolls back every second."""
        if self.pgconn.transaction_status == TransactionStatus.INTRANS:
            self.pgconn.exec_(b"ROLLBACK")
        super().rollback()  # This has nothing to do, unless the transaction or the above failed.
