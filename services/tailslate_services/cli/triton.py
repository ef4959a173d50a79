"""`tailslate triton`: one real Triton server on this machine."""

import signal

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.output.console import complain, progress_bar, say
from tailslate_services.settings.commands import TritonSettings

app = typer.Typer()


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
                    cache_dir=settings.models.cache_dir,
                    models_dir=settings.models.models_dir,
                    on_progress=report,
                )
                for name in settings.server.models or CATALOG
            ]
        say("Starting Triton. The first time, this installs it.")
        with LocalTriton(
            models,
            cache_dir=settings.models.cache_dir,
            grpc_port=settings.server.grpc_port,
            http_port=settings.server.http_port,
            metrics_port=settings.server.metrics_port,
            instances=settings.server.instances,
            threads=settings.server.threads,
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
