"""`tailslate triton`: one real Triton server on this machine."""

import typer

from tailslate_services.cli.flags import with_settings
from tailslate_services.cli.models.shipping import run_triton, until_stopped
from tailslate_services.cli.output.console import progress_bar, say
from tailslate_services.settings.commands import TritonSettings

app = typer.Typer()


@app.command()
@with_settings
def triton(settings: TritonSettings) -> None:
    """Run a Triton server with Tailslate's models, on loopback, until stopped."""
    from tailslate_models import CATALOG, LocalTriton

    library, options = settings.models.library(), settings.server.model_dump(exclude={"models"})
    with until_stopped():
        with progress_bar() as report:
            models = [library.fetch(name, report) for name in settings.server.models or CATALOG]
        say("Starting Triton. The first time, this installs it.")
        run_triton(LocalTriton(models, _library=library, **options))
