"""PostgreSQL and MinIO, the services on them, and tiny films."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import av

from tests.films import film
from tests.servers.minio import minio
from tests.servers.postgres import Postgres
from tests.servers.programs import running
from tests.services.processes import Service, checked_out, service


class DefaultPostgres(Postgres):
    """With PostgreSQL's own settings, unless `max_connections` is given."""

    def __init__(self, folder: Path, max_connections: int | None) -> None:
        super().__init__(folder, ["-N", str(max_connections)] if max_connections else [])


@contextmanager
def running_bench(folder: Path) -> Iterator["Bench"]:
    with ExitStack() as stack:
        yield Bench(stack, folder)


class Bench:
    def __init__(
        self,
        stack: ExitStack,
        folder: Path,
        revision: str | None = None,
        max_connections: int | None = None,
    ) -> None:
        """The services run the code of this git `revision`, or else the working tree's."""
        self.stack, self.folder = stack, folder
        self._code = checked_out(revision, folder / "code") if revision else []
        self.postgres = stack.enter_context(
            running(lambda data: DefaultPostgres(data, max_connections), gently=True)
        )
        self._s3 = stack.enter_context(minio())

    def new_platform(self) -> dict[str, object]:
        """The settings that the services of an empty platform share."""
        return self._s3.settings | {
            "database_url": self.postgres.new_database(),
            "storage": f"s3://{self._s3.new_bucket()}",
            "allow_folders": self.folder,
        }

    def start(self, command: str, settings: dict[str, object], **more: object) -> Service:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return self.stack.enter_context(service(command, folder, self._code, **settings | more))

    def film(self, seconds: int) -> Path:
        """Up to a minute of film, repeated by stream copy."""
        part_s = min(seconds, 60)
        part = film(self.folder / "part.mp4", part_s, shot_s=4, size=(64, 36))
        path = self.folder / f"{seconds}.mp4"
        with av.open(str(part)) as source, av.open(str(path), "w") as target:
            stream = target.add_stream_from_template(source.streams.video[0])
            for start_s in range(0, seconds, part_s):
                source.seek(0)
                for packet in filter(lambda packet: packet.size, source.demux()):
                    shift = round(start_s / packet.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = stream
                    target.mux(packet)
        return path


def await_jobs(api: Service, job_ids: list[str]) -> None:
    """With few requests, so that the waiting adds next to nothing to what is measured."""
    deadline = time.monotonic() + 3600
    for job_id in job_ids:
        while (job := api.client.job(job_id)).finished_at is None:
            assert time.monotonic() < deadline, "the jobs took over an hour"
            time.sleep(1)
        assert job.status == "succeeded", job.error
