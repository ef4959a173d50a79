"""What the commands that start a service share."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from tailslate_services.cli.output.console import abort, exit_on
from tailslate_services.settings.commands import WorkerSettings
from tailslate_services.settings.group import SettingsError
from tailslate_services.settings.models import InferenceSettings
from tailslate_services.settings.platform import LogSettings


@contextmanager
def service(settings: LogSettings) -> Iterator[None]:
    """Set up the logs, and report an error that stops the service in one line."""
    # Until the service sets its own handler it has no work to finish, so SIGTERM acts as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        from tailslate.errors import TailslateError
        from tailslate_models import ModelError
        from tailslate_services.db.engine import OUTAGES, cause
        from tailslate_services.db.errors import DatabaseError
        from tailslate_services.runtime.logs import set_up_logs
    except ModuleNotFoundError as error:
        abort(f"{error.name} is missing; install Tailslate with its extra: tailslate[server]")

    set_up_logs(settings)
    with exit_on(DatabaseError, TailslateError, ModelError, OSError):
        try:
            yield
        except OUTAGES as error:
            raise TailslateError(f"cannot use the database: {cause(error)}") from None


def check_worker(settings: WorkerSettings) -> None:
    """Refuse to start a misconfigured worker, which would take tasks only to fail them."""
    if settings.tasks.preprocess != "opencv":
        from tailslate.media.opening import reader_class

        reader_class(settings.tasks.preprocess)
    check_triton(settings.inference)


def check_triton(settings: InferenceSettings) -> None:
    from tailslate_connector import TritonPool

    try:
        if settings.triton:
            TritonPool(settings.triton, tls=settings.tls)  # Validates, and does not connect.
    except ValueError as error:
        raise SettingsError(str(error)) from None


def announce(url: str) -> None:
    import structlog

    structlog.get_logger().info(f"Tailslate is at {url}")
    print(url, flush=True)
