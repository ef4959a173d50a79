"""The analyzer that `analyze` and `score` build from their settings."""

import asyncio
import os

from tailslate import Analyzer, Result
from tailslate.engine.registry import PipelineChoice
from tailslate_services.cli.output.console import ShowProgress, progress_bar, show_warnings
from tailslate_services.settings.commands import AnalyzeSettings, ScoreSettings


class TerminalAnalyzer:
    """An `Analyzer` with blocking calls, which shows a progress bar and each result's warnings."""

    def __init__(self, pipelines: PipelineChoice, settings: AnalyzeSettings | ScoreSettings):
        self._show_progress: ShowProgress
        self._analyzer = Analyzer(
            pipelines,
            triton=settings.inference.triton,
            tls=settings.inference.tls,
            library=settings.inference.models.library(),
            preprocess=settings.preprocess,
            min_lines=settings.min_lines,
            on_progress=lambda *progress: self._show_progress(*progress),
        )

    def __enter__(self) -> None:
        # Not `asyncio.run`, which answers Ctrl-C by cancelling, and then waits for every thread.
        self._loop = asyncio.new_event_loop()

    def __exit__(self, error_type: object, *details: object) -> None:
        if error_type is KeyboardInterrupt:
            os._exit(130)  # A normal exit would wait for any thread that is stuck in a read.
        self._loop.run_until_complete(self._analyzer.__aexit__())
        self._loop.close()

    def analyze(self, video: str, name: str) -> Result:
        result, _ = self.analyze_with_artefacts(video)
        show_warnings(name, result.warnings)
        return result

    def analyze_with_artefacts(
        self, video: str, bar_prefix: str = ""
    ) -> tuple[Result, dict[str, bytes]]:
        # Each video gets its own bar, so that none is on the screen while a result is printed.
        with progress_bar(bar_prefix) as self._show_progress:
            self._show_progress("opening", 0, 1)
            return self._loop.run_until_complete(self._analyzer.analyze_with_artefacts(video))
