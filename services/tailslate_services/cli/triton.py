"""`tailslate triton`: one real Triton server on this machine."""

import signal
from typing import Annotated

import typer
from pydantic import Field, PositiveInt

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.output.console import complain, progress_bar, say
from tailslate_services.settings.loading import Commas, ModelSettings

app = typer.Typer()

_Port = Annotated[int, Field(ge=0, le=65535)]


class TritonSettings(ModelSettings):
    grpc_port: _Port = 8001
    """The port for `--triton`. 0 picks a free one, here and below."""
    http_port: _Port = 8000
    """Triton's HTTP port."""
    metrics_port: _Port = 8002
    """Triton's Prometheus port."""
    models: Commas = ()
    """The models to serve. Default: all."""
    instances: PositiveInt = 1
    """How many copies of each model run side by side."""
    threads: PositiveInt | None = None
    """Threads for each copy. Default: the cores, shared out."""


@app.command()
@with_settings
def triton(settings: TritonSettings) -> None:
    """Run a Triton server with Tailslate's models, on loopback, until stopped."""
    from tailslate_models import CATALOG, LocalTriton, ModelError, fetch

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bar() as report:
            models = [
                fetch(
                    name,
                    cache_dir=settings.cache_dir,
                    models_dir=settings.models_dir,
                    on_progress=report,
                )
                for name in settings.models or CATALOG
            ]
        say("Starting Triton. The first time, this installs it.")
        with LocalTriton(
            models,
            cache_dir=settings.cache_dir,
            grpc_port=settings.grpc_port,
            http_port=settings.http_port,
            metrics_port=settings.metrics_port,
            instances=settings.instances,
            threads=settings.threads,
        ) as server:
            say(f"Triton is ready: HTTP at {server.http_url}, metrics at {server.metrics_url}")
            print(server.address, flush=True)
            status = server.wait()
    except KeyboardInterrupt:
        return
    except ModelError as error:
        complain(str(error))
        raise typer.Exit(1) from None
    if status:
        complain(f"Triton stopped by itself, with status {status}")
        raise typer.Exit(1)
