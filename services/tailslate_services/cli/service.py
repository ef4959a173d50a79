"""`tailslate up`, `api`, `worker` and `migrate`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.output.console import complain
from tailslate_services.settings.commands import (
    ApiSettings,
    MigrateSettings,
    StandaloneWorkerSettings,
    UpSettings,
    WorkerSettings,
)
from tailslate_services.settings.group import SettingsError
from tailslate_services.settings.models import InferenceSettings
from tailslate_services.settings.platform import LogSettings

app = typer.Typer()


@app.command()
@with_settings
def up(settings: UpSettings) -> None:
    """Run the whole platform on this machine: the API, workers and Triton."""
    with service(settings.api.logs):
        from tailslate_services.api.app import listen, serve
        from tailslate_services.db.migrate import open_database
        from tailslate_services.up.supervisor import Supervisor

        _check_worker(settings.worker)
        with (
            listen(settings.api.access) as listener,
            open_database(settings.api.database.url, migrate_first=settings.api.migrate) as db,
            Supervisor(settings, db) as supervisor,
        ):
            serve(supervisor.platform, listener, _announce)


@app.command()
@with_settings
def api(settings: ApiSettings) -> None:
    """Run the REST API, which also relays events and recovers dead workers' tasks."""
    with service(settings.logs):
        from tailslate_services.api.app import listen, serve
        from tailslate_services.api.platform import Platform
        from tailslate_services.db.migrate import open_database

        _check_triton(settings.inference)
        with (
            listen(settings.access) as listener,
            open_database(settings.database.url, migrate_first=settings.migrate) as db,
        ):
            serve(Platform(settings, db), listener, _announce)


@app.command()
@with_settings
def worker(settings: StandaloneWorkerSettings) -> None:
    """Run one worker. It does one task at a time, so run one for each core."""
    with service(settings.worker.logs):
        from prometheus_client import start_http_server

        from tailslate_services.worker.service import work

        _check_worker(settings.worker)
        if settings.worker_metrics_port is not None:
            start_http_server(settings.worker_metrics_port, settings.worker_metrics_host)
        work(settings.worker)


@app.command()
@with_settings
def migrate(settings: MigrateSettings) -> None:
    """Bring the database's schema up to date."""
    with service(settings.logs):
        from tailslate_services.db.engine import Database
        from tailslate_services.db.migrate import migrate

        with Database(settings.database.url) as db:
            migrate(db)


@contextmanager
def service(settings: LogSettings) -> Iterator[None]:
    """Set up the logs, and turn what keeps a service from starting into one line."""
    # Until the service sets its own handlers, there is nothing to drain.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from tailslate.errors import TailslateError
        from tailslate_services.db.engine import OUTAGES, cause
        from tailslate_services.db.errors import DatabaseError
        from tailslate_services.runtime.logs import set_up_logs
    except ModuleNotFoundError as error:
        complain(f"{error.name} is missing; install Tailslate with its extra: tailslate[server]")
        raise typer.Exit(1) from None

    set_up_logs(settings)
    try:
        yield
    except OUTAGES as error:
        complain(f"cannot use the database: {cause(error)}")
        raise typer.Exit(1) from None
    except (DatabaseError, TailslateError, OSError) as error:
        complain(str(error))
        raise typer.Exit(1) from None


def _check_worker(settings: WorkerSettings) -> None:
    """Fail now, and not on each task that the worker would take from those that can do it."""
    if settings.tasks.preprocess != "opencv":
        from tailslate.analyzer import reader_class

        reader_class(settings.tasks.preprocess)
    _check_triton(settings.inference)


def _check_triton(settings: InferenceSettings) -> None:
    from tailslate_connector import TritonPool

    try:
        if settings.triton:
            TritonPool(settings.triton, tls=settings.tls)  # It connects only when it is used.
    except ValueError as error:
        raise SettingsError(str(error)) from None


def _announce(url: str) -> None:
    import structlog

    structlog.get_logger().info(f"Tailslate is at {url}")
    print(url, flush=True)
