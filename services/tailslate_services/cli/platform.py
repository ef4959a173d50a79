"""`tailslate up`, `api`, `worker` and `migrate`."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.output.console import complain
from tailslate_services.settings.loading import InferenceSettings, SettingsError
from tailslate_services.settings.services import (
    ApiSettings,
    DatabaseSettings,
    LogSettings,
    TaskSettings,
    UpSettings,
    WorkerSettings,
)

app = typer.Typer()


@app.command()
@with_settings
def up(settings: UpSettings) -> None:
    """Run the whole platform on this machine: the API, workers and Triton."""
    with service(settings):
        from tailslate_services.api.app import listen, serve
        from tailslate_services.db.migrate import open_database
        from tailslate_services.up.supervisor import Supervisor

        _check_worker(settings)
        with (
            listen(settings) as listener,
            open_database(settings) as db,
            Supervisor(settings, db) as supervisor,
        ):
            serve(supervisor.platform, listener, _announce)


@app.command()
@with_settings
def api(settings: ApiSettings) -> None:
    """Run the REST API, which also relays events and recovers dead workers' tasks."""
    with service(settings):
        from tailslate_services.api.app import listen, serve
        from tailslate_services.api.platform import Platform
        from tailslate_services.db.migrate import open_database

        _check_triton(settings)
        with listen(settings) as listener, open_database(settings) as db:
            serve(Platform(settings, db), listener, _announce)


@app.command()
@with_settings
def worker(settings: WorkerSettings) -> None:
    """Run one worker. It does one task at a time, so run one for each core."""
    with service(settings):
        from prometheus_client import start_http_server

        from tailslate_services.worker.service import work

        _check_worker(settings)
        if settings.worker_metrics_port is not None:
            start_http_server(settings.worker_metrics_port, settings.worker_metrics_host)
        work(settings)


@app.command()
@with_settings
def migrate(settings: DatabaseSettings) -> None:
    """Bring the database's schema up to date."""
    with service(settings):
        from tailslate_services.db.engine import Database
        from tailslate_services.db.migrate import migrate

        with Database(settings.database) as db:
            migrate(db)


@contextmanager
def service(settings: LogSettings) -> Iterator[None]:
    """Set up the logs, and turn what keeps a service from starting into one line."""
    # Until the service sets its own handlers, there is nothing to drain.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from tailslate.errors import TailslateError
        from tailslate_services.db.engine import OUTAGES, cause
        from tailslate_services.db.errors import StoreError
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
    except (StoreError, TailslateError, OSError) as error:
        complain(str(error))
        raise typer.Exit(1) from None


def _check_worker(settings: TaskSettings) -> None:
    """Fail now, and not on each task that the worker would take from those that can do it."""
    if settings.preprocess != "opencv":
        from tailslate.analyzer import reader_class

        reader_class(settings.preprocess)
    _check_triton(settings)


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
