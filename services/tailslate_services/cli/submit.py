"""`tailslate submit`: send videos to the platform."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from tailslate_services.cli.connection import Tags, connect, parse_tags
from tailslate_services.cli.output.console import abort, complain, progress_bar, say, show_warnings
from tailslate_services.settings.commands import SubmitSettings

if TYPE_CHECKING:
    from tailslate.library.loop import VideoLoop
    from tailslate_services.client import Client, Job


def submit(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="VIDEO|FOLDER|URL|s3://BUCKET/PREFIX/...", show_default=False),
    ],
    settings: SubmitSettings,
    tag: Tags = None,
) -> None:
    """Submit videos to the platform, and print each job's id."""
    from tailslate import TailslateError
    from tailslate.atomic import OutputError
    from tailslate.library.loop import VideoLoop
    from tailslate_services.cli.output.results import ResultWriter
    from tailslate_services.client import ApiError, Job

    loop, tags = VideoLoop(complain), parse_tags(tag)
    videos: list[str] = []
    jobs: list[Job] = []
    loop.run(sources, lambda source: videos.extend(_find_videos(source, settings, loop)))
    try:
        writer = ResultWriter(settings.format, None, videos, several=len(videos) > 1)
    except OutputError:
        abort(f"a document in the format {settings.format} holds only one video")

    def submit_one(video: str) -> None:
        jobs.append(job := _create_job(client, video, settings, tags))
        if settings.wait:
            say(f"{job.name} is job {job.id}")
        else:
            print(job.id, flush=True)

    def print_result(job: Job) -> None:
        job = _wait(client, job)
        if job.status != "succeeded":
            raise TailslateError(job.error.message if job.error else f"the job was {job.status}")
        result = client.result(job.id)
        show_warnings(job.name, result.warnings)
        if settings.format == "html":  # The page shows frames, and the platform has the video.
            writer.write_document(client.export(job.id, "html"))
        else:
            writer.write(job.name, result)

    with connect(settings.client) as client:
        loop.run(videos, submit_one, reraise=(ApiError,))
        if settings.wait:
            if "series" in settings.job.pipelines:  # A later episode revises the earlier results.
                for job in jobs:
                    _wait(client, job)
            loop.run(jobs, print_result, lambda job: job.name, reraise=(ApiError,))
    raise typer.Exit(bool(loop.failures))


def _find_videos(source: str, settings: SubmitSettings, loop: "VideoLoop") -> list[str]:
    from tailslate.library.folders import find_videos, videos_among
    from tailslate.seasons import natural_order

    if not (source.startswith("s3://") and (source.endswith("/") or source.count("/") == 2)):
        return find_videos(source, loop.fail)
    try:
        from tailslate_services.sources.opening import BucketAccess
        from tailslate_services.sources.storage import list_s3

        keys = sorted(list_s3(source, settings.s3), key=natural_order)
        videos = videos_among(keys, BucketAccess(settings.s3))
    except ModuleNotFoundError:
        loop.fail(source, "listing S3 needs Tailslate's extra: tailslate[server]")
        return []
    if not videos:
        loop.fail(source, "no video was found there")
    return videos


def _create_job(
    client: "Client", video: str, settings: SubmitSettings, tags: dict[str, str]
) -> "Job":
    """Raises `SourceError` for a fault of this video, and `ApiError` for one that affects all."""
    from tailslate import SourceError
    from tailslate.engine.registry import installed
    from tailslate.library.folders import is_manifest
    from tailslate.library.seasons import season_name
    from tailslate.media import strm
    from tailslate_services.client import ApiError, JobArguments

    # A settings file may have options for other pipelines. The platform refuses a misspelt one.
    unused = set(installed()) - set(settings.job.pipelines)
    given = settings.job.options or {}
    options = {name: each for name, each in given.items() if name not in unused}
    if "series" in settings.job.pipelines:
        options["series"] = {"series": season_name(video), **options.get("series", {})}
    arguments = JobArguments(
        pipelines=settings.job.pipelines,
        options=options,
        priority=settings.priority,
        tags=tags,
    )
    try:
        if "://" in video:
            return client.submit(video, **arguments)
        if (url := strm.follow(video)) != video:
            arguments["name"] = Path(video).name
            return client.submit(str(url), **arguments)
        if settings.in_place:
            return client.submit(str(Path(video).resolve()), **arguments)
        if is_manifest(Path(video).name):
            raise SourceError("a stream cannot be uploaded; submit its URL, or use --in-place")
        return client.upload(video, **arguments)
    except OSError as error:
        raise SourceError(str(error.strerror).lower()) from None
    except UnicodeError:
        raise SourceError("its name is not valid Unicode") from None
    except ApiError as error:
        if error.status in {413, 422}:  # The video is too large, or its source is refused.
            raise SourceError(str(error)) from None
        raise


def _wait(client: "Client", job: "Job") -> "Job":
    """Show the job's progress until it ends, and return its last state."""
    from tailslate_services.schemas.events import JobEventType

    with progress_bar() as show_progress:
        for event in client.events(job.id):
            if event.type in get_args(JobEventType):  # The types whose data is a job.
                job = job.model_validate(event.data)
                show_progress(job.name, job.progress, 1)
            if job.waiting and event.type == "tailslate.job.waiting":
                say(f"{job.name} waits: {job.waiting.reason}", "yellow")
    return client.job(job.id)
