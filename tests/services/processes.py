"""Tailslate's services as real processes, started through the command line."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil

from tailslate_services.client import Client
from tests.servers import eventually, free_port
from tests.servers.programs import Server

TAILSLATE = Path(sys.executable).with_name("tailslate")
REPOSITORY = Path(__file__).parents[2]

_ENTRY_POINTS = """\
[tailslate.pipelines]
rigged = tests.services.pipelines:Rigged
served = tests.services.pipelines:Served
"""


def environment(settings):
    ours = {f"TAILSLATE_{key.upper()}": str(value) for key, value in settings.items()}
    return os.environ | ours


def run(*arguments, **settings):
    return subprocess.run(
        [TAILSLATE, *map(str, arguments)],
        env=environment(settings),
        capture_output=True,
        text=True,
        timeout=500,
    )


def checked_out(revision, folder):
    """Write a git revision's packages to `folder`, and return them as a service's `code`."""
    parts = ["services", "analysis", "models", "connector"]
    archive = subprocess.check_output(["git", "-C", REPOSITORY, "archive", revision, *parts])
    folder.mkdir(exist_ok=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return [folder / part for part in parts]


@contextmanager
def service(command, folder, code=(), **settings):
    started = Service(command, folder, code, **settings)
    try:
        started.start()
        yield started
    finally:
        started.kill()
        started.http.close()
        started.client.close()


class Service(Server):
    def __init__(self, command, folder, code=(), **settings):
        plugin = folder / "plugin" / "rigged-1.dist-info"
        plugin.mkdir(parents=True, exist_ok=True)
        (plugin / "METADATA").write_text("Metadata-Version: 2.1\nName: rigged\nVersion: 1\n")
        (plugin / "entry_points.txt").write_text(_ENTRY_POINTS)
        self.settings = {"data_dir": folder / "data", "port": free_port(), **settings}
        path = {"PYTHONPATH": os.pathsep.join(map(str, [plugin.parent, *code, REPOSITORY]))}
        super().__init__(folder, [TAILSLATE, command], env=environment(self.settings) | path)
        self.url = f"http://127.0.0.1:{self.settings['port']}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=120)
        self.client = Client(self.url)
        self._is_worker = command == "worker"
        self._starts = 0

    def is_ready(self):
        if self._is_worker:
            starts = self.log.read_text().count("worker started")
            ready, self._starts = starts > self._starts, starts
            return ready
        try:
            return self.http.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def records(self):
        return [json.loads(line) for line in self.log.read_text().splitlines() if line != self.url]

    def metric(self, name):
        lines = self.http.get("/metrics").text.splitlines()
        return next(float(line.split()[-1]) for line in lines if line.startswith(f"{name} "))

    def markers(self, job):
        """Waits for the job, which must succeed."""
        ended = self.client.wait(job.id)
        assert ended.status == "succeeded", ended.error
        return self.client.result(job.id).markers


def have_ended(processes, timeout_s=60):
    def ended(process):
        try:  # In a container, nothing may be there to reap an orphan.
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(lambda: all(map(ended, processes)), timeout_s)
