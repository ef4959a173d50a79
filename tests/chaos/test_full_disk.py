"""`tailslate up` on a small disk, which its database and its uploads share."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from tailslate_services.schemas.jobs import Job
from tests.servers import eventually
from tests.services.processes import Service

MOUNT = 'mount -t tmpfs -o size=32m tmpfs "$0" && exec "$@"'


@pytest.fixture
def up(tmp_path, clip):
    (disk := tmp_path / "data").mkdir()
    on_small_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", MOUNT, disk]
    if sys.platform != "linux" or subprocess.run([*on_small_disk, "true"]).returncode:
        pytest.skip("a small disk needs a mount namespace, which this system does not give")
    platform = Service("up", tmp_path, workers=1, replicas=0, allow_folders=clip.parent)
    platform._command[:0] = on_small_disk
    with platform.http, platform.client:
        try:
            platform.start()
            yield platform
        finally:
            platform.kill()


def test_a_full_disk_refuses_what_is_new_and_damages_nothing(up, clip, rig, expected):
    def upload(content):
        return up.http.post("/v1/jobs", files={"file": content}, data={"pipelines": "rigged"})

    jobs = [up.client.upload(clip, pipelines=["rigged"])]
    up.markers(jobs[0])
    jobs.append(up.client.upload(clip, **rig.job("pause")))
    eventually(rig.observers)
    refusal = upload(bytes(28 * 2**20))  # It would fit, and leave the database little room.
    assert (refusal.status_code, refusal.json()["detail"]) == (507, "the storage is full")

    ballast = Path(f"/proc/{up.process.pid}/root{up.settings['data_dir']}/ballast")
    with suppress(OSError):
        ballast.write_bytes(bytes(32 * 2**20))
    assert upload(clip.read_bytes()).status_code == 507
    for _ in range(200):  # SQLite goes on until it has used up its log file.
        answer = up.http.post("/v1/jobs", json={"source": str(clip), "pipelines": ["rigged"]})
        if not answer.is_success:
            break
        jobs.append(Job.model_validate_json(answer.content))
    assert (answer.status_code, answer.json()["detail"]) == (507, "the database is full")
    rig.go()
    eventually(lambda: "waiting for the database" in up.log.read_text())
    assert up.markers(jobs[0]) == expected

    ballast.unlink()
    jobs.append(up.client.upload(clip, pipelines=["rigged"]))
    assert [up.markers(job) for job in jobs] == [expected] * len(jobs)
    assert len(list(up.client.jobs())) == len(jobs)
