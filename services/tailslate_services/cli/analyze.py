"""`tailslate analyze`: the whole analysis on this machine."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tailslate_services.cli.output.console import BAD_USAGE, complain, exit_on, say, show_warnings
from tailslate_services.settings.commands import AnalyzeSettings

if TYPE_CHECKING:
    from tailslate.library.loop import VideoLoop

# Characters of a file's name beside the progress bar: what an 80-column terminal has room for.
_NAME_WIDTH = 40


def analyze(
    sources: Annotated[
        list[str], typer.Argument(metavar="VIDEO|FOLDER|URL...", show_default=False)
    ],
    settings: AnalyzeSettings,
) -> None:
    """Analyse videos here, with the models in this process or on Triton."""
    from tailslate import Result, SourceError, TailslateError
    from tailslate.atomic import OutputError
    from tailslate.engine.registry import load_pipelines
    from tailslate.library.episode_cache import EpisodeCache
    from tailslate.library.folders import find_videos, fingerprint_at, is_folder
    from tailslate.library.loop import VideoLoop
    from tailslate.library.seasons import Analysis, Seasons
    from tailslate.library.sidecars import Sidecars, wants_sidecars
    from tailslate.media.http import redact
    from tailslate.media.opening import is_url
    from tailslate.seasons import series_in
    from tailslate_services.cli.analyzer import TerminalAnalyzer
    from tailslate_services.cli.output.results import ResultWriter

    loop, options = VideoLoop(complain), settings.job.options or {}
    several = len(sources) > 1 or is_folder(sources[0])
    with exit_on(TailslateError, ValueError, status=BAD_USAGE):
        if options:  # Checks the options of pipelines that do not run too, to catch a typo.
            load_pipelines(options)
        pipelines = load_pipelines({name: options.get(name, {}) for name in settings.job.pipelines})
        analyzer = TerminalAnalyzer(pipelines, settings)
        videos = list(dict.fromkeys(v for each in sources for v in find_videos(each, loop.fail)))
        formats, to_file = settings.format.split(","), bool(settings.output)
        output = (
            Sidecars(formats, pipelines, lambda notice: say(notice, "yellow"), settings.min_lines)
            if wants_sidecars(sources, formats, to_file=to_file, asked=settings.sidecars)
            else ResultWriter(settings.format, settings.output, videos, several)
        )
    numbers = {video: number for number, video in enumerate(videos, 1)}

    def analyze_alone(video: str) -> Analysis:
        if re.match(r"[A-Za-z][\w+.-]+://", video) and not is_url(video):
            raise SourceError("only files, folders, and http or https URLs can be analysed here")
        prefix = f"{numbers[video]}/{len(videos)} {Path(redact(video)).name[:_NAME_WIDTH]}: "
        return analyzer.analyze_with_artefacts(video, prefix if several else "")

    def analyze_episode(video: str) -> Analysis:
        if not isinstance(output, Sidecars):
            return analyze_alone(video)
        cache = EpisodeCache(settings.inference.models.library().cache_dir, pipelines)
        fingerprint = fingerprint_at(video, settings.min_lines)
        if output.needs_analysis(video) or not (analysis := cache.find(fingerprint)):
            analysis = analyze_alone(video)
            cache.put(analysis[0])
        return analysis

    seasons = (
        Seasons(videos, pipelines, analyze_episode, settings.min_lines)
        if series_in(pipelines)
        else None
    )

    def analyze_one(video: str) -> Result:
        result = seasons.result(video) if seasons else analyze_alone(video)[0]
        show_warnings(redact(video), result.warnings)
        return result

    def season_of(video: str) -> str | None:
        return seasons.digest(video) if seasons else None

    with analyzer, exit_on(OutputError):
        try:
            if isinstance(output, Sidecars):
                loop.run(videos, lambda video: output.update(video, analyze_one, season_of))
            else:
                loop.run(videos, lambda v: output.write(v, analyze_one(v)), stop_on=(OutputError,))
                output.finish()
        except KeyboardInterrupt:
            _summarize(loop, videos, several)
            raise
    _summarize(loop, videos, several)
    raise typer.Exit(bool(loop.failures))


def _summarize(loop: "VideoLoop", videos: list[str], several: bool) -> None:
    """Print, for example, "3 analysed, 1 already done, 1 failed"."""
    if several and videos:
        others = {**loop.outcomes, "failed": len(loop.failures)}
        others["not tried"] = len(videos) - loop.tried
        counts = [f"{count} {what}" for what, count in others.items() if what and count]
        say(", ".join([f"{loop.outcomes[None]} analysed", *counts]))
