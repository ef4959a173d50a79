"""One run of `tailslate analyze`: each video in turn, past those that fail."""

import asyncio
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from tailslate import Analyzer, Result, SourceError, TailslateError
from tailslate.analyzer import is_url
from tailslate.engine.registry import Pipelines, load_pipelines
from tailslate.exports import EXPORTS
from tailslate.library.atomic import OutputError
from tailslate.library.folders import is_folder, videos_in
from tailslate.library.sidecars import NotOursError, Sidecars
from tailslate.media.http import redact
from tailslate_connector import ConnectorError
from tailslate_models import ModelError
from tailslate_services.cli.output.console import complain, progress_bar, say
from tailslate_services.cli.output.results import Report
from tailslate_services.settings.commands import AnalyzeSettings

_FAILED, _MISUSED, _INTERRUPTED = 1, 2, 130

# Characters of a file's name beside the progress bar: what an 80-column terminal has room for.
_NAME_WIDTH = 40


def run(sources: Sequence[str], settings: AnalyzeSettings) -> int:
    """Analyse files, folders and URLs, and return the exit status."""
    try:
        work = _Run(sources, settings)
    except (TailslateError, OutputError, ValueError) as error:
        complain(str(error))
        return _MISUSED
    # Not `asyncio.run`, which answers Ctrl-C by cancelling, and then waits for every thread.
    loop = asyncio.new_event_loop()
    try:
        loop.run_until_complete(work.analyze_all())
    except KeyboardInterrupt:
        work.close()
        os._exit(_INTERRUPTED)  # A thread may be stuck in a read, and nothing is left to save.
    except OutputError as error:
        complain(str(error))
        return _FAILED
    finally:
        loop.close()
    work.close()
    return _FAILED if work.tally["failed"] else 0


class _Run:
    def __init__(self, sources: Sequence[str], settings: AnalyzeSettings) -> None:
        options = settings.job.options or {}
        if options:  # Even those of pipelines that do not run, to catch a mistyped name.
            load_pipelines(options)
        pipelines = load_pipelines({name: options.get(name, {}) for name in settings.job.pipelines})
        self._analyzer = Analyzer(
            pipelines,
            triton=settings.inference.triton,
            tls=settings.inference.tls,
            cache_dir=settings.inference.models.cache_dir,
            models_dir=settings.inference.models.models_dir,
            preprocess=settings.preprocess,
            on_progress=self._show_progress,
        )
        self.tally: Counter[str] = Counter()
        self._several = len(sources) > 1 or is_folder(sources[0])
        self._videos = list(dict.fromkeys(self._videos_of(sources)))
        self._tried = 0
        self._output = self._choose_output(sources, settings, pipelines)
        self._bar = ExitStack()

    async def analyze_all(self) -> None:
        async with self._analyzer:
            for video in self._videos:
                carry_on = await self._attempt(video)
                self._tried += 1
                if not carry_on:
                    break
        self._output.finish()

    def close(self) -> None:
        """Give the terminal its cursor back, and sum up."""
        self._bar.close()
        if self._several and self._videos:
            counts = {"analysed": 0, **self.tally, "not tried": len(self._videos) - self._tried}
            say(", ".join(f"{n} {what}" for what, n in counts.items() if n or what == "analysed"))

    async def _attempt(self, video: str) -> bool:
        """Deal with one video, and say whether the next is worth trying."""
        try:
            if self._output.needs(video):
                self._output.put(video, await self._analyze(video))
                self.tally["analysed"] += 1
            else:
                self.tally["already done"] += 1
        except NotOursError as notice:
            say(str(notice), "yellow")
            self.tally["left alone"] += 1
        except (ConnectorError, ModelError) as error:
            self._fail(video, str(error))
            return False
        except OutputError as error:
            self._fail(video, str(error))
            return isinstance(self._output, Sidecars)
        except TailslateError as error:
            self._fail(video, str(error))
        except BrokenPipeError:
            raise
        except Exception as error:  # A pipeline's bug, on one odd file, must not end a night's run.
            self._fail(video, f"unexpected {type(error).__name__}: {error}")
        return True

    async def _analyze(self, video: str) -> Result:
        if re.match(r"[A-Za-z][\w+.-]+://", video) and not is_url(video):
            raise SourceError("only files, folders, and http or https URLs can be analysed here")
        with self._bar:  # A bar for each video, so that none is on the screen as a result prints.
            self._report = self._bar.enter_context(progress_bar())
            self._show_progress("opening", 0, 1)
            result = await self._analyzer.analyze(video)
        for warning in result.warnings:
            say(f"warning: {redact(video)}: {warning}", "yellow")
        return result

    def _show_progress(self, label: str, done: float, total: float) -> None:
        if self._several:
            name = Path(redact(self._videos[self._tried])).name[:_NAME_WIDTH]
            label = f"{self._tried + 1}/{len(self._videos)} {name}: {label}"
        self._report(label, done, total)

    def _fail(self, source: str, cause: str) -> None:
        complain(f"{redact(source)}: {cause}")
        self.tally["failed"] += 1

    def _videos_of(self, sources: Sequence[str]) -> Iterator[str]:
        def unreadable(error: OSError) -> None:
            self._fail(error.filename, str(error.strerror).lower())

        for source in sources:
            if not is_folder(source):
                yield source
            elif videos := list(videos_in(source, unreadable)):
                yield from videos
            else:
                self._fail(source, "no video was found in this folder")

    def _choose_output(
        self, sources: Sequence[str], settings: AnalyzeSettings, pipelines: Pipelines
    ) -> Report | Sidecars:
        possible = settings.format in EXPORTS and settings.output is None
        if not (settings.sidecars or (possible and any(map(is_folder, sources)))):
            return Report(settings.format, settings.output, self._videos, self._several)
        if not possible:
            raise OutputError("--sidecars needs a --format other than table, and no --output")
        if url := next(filter(is_url, sources), None):
            raise OutputError(f"{redact(url)}: a URL can have no sidecar")
        return Sidecars(EXPORTS[settings.format], pipelines)
