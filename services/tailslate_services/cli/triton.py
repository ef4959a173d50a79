"""`tailslate triton`: one real Triton server on this machine."""

from tailslate_services.cli.models.command import fetch_models, reporting
from tailslate_services.cli.models.shipping import run_triton, until_stopped
from tailslate_services.cli.output.console import say
from tailslate_services.settings.commands import TritonSettings


@reporting()
def triton(settings: TritonSettings) -> None:
    """Run a Triton server with Tailslate's models, on loopback, until stopped."""
    from tailslate_models import LocalTriton
    from tailslate_models.builtin.catalog import standard_models

    library, server = settings.models.library(), settings.server
    options = server.model_dump(exclude={"models", "extra_models"})
    names = dict.fromkeys([*(server.models or standard_models()), *server.extra_models])
    with until_stopped():
        models = fetch_models(library, names)
        say("Starting Triton. The first time, this installs it.")
        run_triton(LocalTriton(models, _library=library, **options))
