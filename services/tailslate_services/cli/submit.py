"""What `tailslate submit` does. One video that fails does not stop the others."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tailslate.errors import TailslateError
from tailslate.library.atomic import OutputError
from tailslate.library.folders import is_folder, is_video, videos_in
from tailslate.media.http import redact
from tailslate_services.cli.output.console import complain, progress_bar, say
from tailslate_services.cli.output.results import Report
from tailslate_services.client import ApiError, Client, Job, JobArguments
from tailslate_services.settings.commands import SubmitSettings


class Batch:
    def __init__(self, client: Client, settings: SubmitSettings, tags: dict[str, str]) -> None:
        self._client, self._settings = client, settings
        self._arguments = JobArguments(
            pipelines=settings.job.pipelines,
            options=settings.job.options or {},
            priority=settings.priority,
            tags=tags,
        )
        self._all_well = True

    def run(self, sources: Sequence[str]) -> bool:
        """Whether every video was accepted, and if we wait, succeeded."""
        videos = [video for source in sources for video in self._videos_of(source)]
        try:
            report = Report(self._settings.format, None, videos, several=len(videos) > 1)
        except OutputError:
            complain(f"a document in the format {self._settings.format} holds only one video")
            return False
        jobs = [job for video in videos if (job := self._submit(video))]
        for job in jobs if self._settings.wait else ():
            self._print_outcome(self._await(job), report)
        return self._all_well

    def _videos_of(self, source: str) -> Iterator[str]:
        def unreadable(error: OSError) -> None:
            self._fail(error.filename, str(error.strerror).lower())

        try:
            if is_folder(source):
                videos = list(videos_in(source, unreadable))
            elif source.startswith("s3://") and (source.endswith("/") or source.count("/") == 2):
                from tailslate_services.sources.storage import list_s3

                keys = list_s3(source, self._settings.s3)
                videos = sorted(key for key in keys if is_video(key.rpartition("/")[2]))
            else:
                videos = [source]
        except ModuleNotFoundError:
            self._fail(source, "listing S3 needs Tailslate's extra: tailslate[server]")
        except TailslateError as error:
            self._fail(source, str(error))
        else:
            if not videos:
                self._fail(source, "no video was found there")
            yield from videos

    def _submit(self, video: str) -> Job | None:
        client, arguments = self._client, self._arguments
        try:
            if "://" in video:
                job = client.submit(video, **arguments)
            elif self._settings.in_place:
                job = client.submit(str(Path(video).resolve()), **arguments)
            else:
                job = client.upload(video, **arguments)
        except OSError as error:
            self._fail(video, str(error.strerror).lower())
        except UnicodeError:
            self._fail(video, "its name is not valid Unicode")
        except ApiError as error:
            if error.status not in {413, 422}:  # Anything else would befall the others too.
                raise
            self._fail(video, str(error))
        else:
            if self._settings.wait:
                say(f"{job.name} is job {job.id}")
            else:
                print(job.id, flush=True)
            return job
        return None

    def _await(self, job: Job) -> Job:
        with progress_bar() as report:
            for event in self._client.events(job.id):
                if event.type.startswith("tailslate.job."):
                    job = Job.model_validate(event.data)
                    report(job.name, job.progress, 1)
                if job.waiting and event.type == "tailslate.job.waiting":
                    say(f"{job.name} waits: {job.waiting.reason}", "yellow")
        return job

    def _print_outcome(self, job: Job, report: Report) -> None:
        if job.status != "succeeded":
            self._fail(job.name, job.error.message if job.error else f"the job was {job.status}")
            return
        result = self._client.result(job.id)
        for warning in result.warnings:
            say(f"warning: {job.name}: {warning}", "yellow")
        report.put(job.name, result)

    def _fail(self, source: str, cause: str) -> None:
        complain(f"{redact(source)}: {cause}")
        self._all_well = False
