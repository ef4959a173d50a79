"""`tailslate analyze`: the whole analysis on this machine."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic import JsonValue

from tailslate_services.cli.flags import with_settings
from tailslate_services.settings import Commas, Flag, InferenceSettings

app = typer.Typer()


class AnalyzeSettings(InferenceSettings):
    pipelines: Annotated[Commas, Flag("-p", "NAME,...")] = ("credits",)
    """What to look for."""
    options: Annotated[dict[str, dict[str, JsonValue]], Flag(metavar="JSON")] = {}
    """Options by pipeline, as in '{"shots": {"sensitivity": 1.2}}'."""
    format: Annotated[str, Flag(metavar="NAME")] = "table"
    """`table` or `json`."""
    output: Annotated[Path | None, Flag("-o")] = None
    """Write to this file, and not to stdout."""


@app.command()
@with_settings
def analyze(
    videos: Annotated[list[str], typer.Argument(metavar="VIDEO|URL...", show_default=False)],
    settings: AnalyzeSettings,
) -> None:
    """Analyse videos here, with the models in this process or on Triton."""
    import asyncio

    from tailslate import Analyzer, TailslateError
    from tailslate.exports import EXPORTS
    from tailslate_services.cli.console import complain, progress_bar
    from tailslate_services.cli.table import print_result

    async def run() -> None:
        async with Analyzer({n: settings.options.get(n, {}) for n in settings.pipelines}, triton=settings.triton) as a:
            for video in videos:
                result = await a.analyze(video)
                if settings.format == "table":
                    print_result(result, video)
                else:
                    print(EXPORTS[settings.format].render(result, video), end="")

    try:
        asyncio.run(run())
    except TailslateError as error:
        complain(str(error))
        raise typer.Exit(1) from None
