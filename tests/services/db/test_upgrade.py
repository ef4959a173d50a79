"""A rolling upgrade from schema 0003. The earlier code comes from this repository's history."""

import subprocess

import pytest

import tailslate
from tests.servers import eventually
from tests.servers.postgres import postgres
from tests.services.pipelines import Rigged
from tests.services.processes import checked_out, run, service

EARLIER = "4a2fcc0"
"""The first release."""


@pytest.mark.slow
def test_jobs_go_on_while_the_services_are_replaced(clip, rig, tmp_path_factory):
    def start(command, code=()):
        return service(command, tmp_path_factory.mktemp(command), code, **settings)

    try:
        release = checked_out(EARLIER, tmp_path_factory.mktemp("release"))
    except subprocess.CalledProcessError:
        pytest.skip("this needs a clone with its whole history")
    expected = tailslate.analyze(clip, {"rigged": Rigged()}).markers
    with postgres() as server:
        settings = {"database_url": server.new_database(), "segment_s": 2, "drain_s": 1}
        settings["storage"] = tmp_path_factory.mktemp("storage")
        with start("api", release) as old_api, start("worker", release) as old_worker:
            old_api.markers(before := old_api.client.upload(clip, pipelines=["rigged"]))
            assert run("migrate", **settings).returncode == 0
            assert old_api.markers(old_api.client.upload(clip, pipelines=["rigged"])) == expected
            half = old_api.client.upload(clip, **rig.job("pause"))
            eventually(rig.observers)
            waiting = old_api.client.upload(clip, pipelines=["rigged"])
            old_worker.stop()
            rig.go()
            with start("worker"), start("api") as api:
                assert api.markers(half) == old_api.markers(waiting) == expected
                assert len({task.worker for task in api.client.tasks(half.id)}) == 2
                assert api.client.job(before.id).summary.types == ["label"]
                api.client.update(before.id, review="approved")
                approved = {"name": "CLIP", "has": "label", "review": "approved"}
                eventually(lambda: len(list(api.client.jobs(**approved))) == 4)
            with pytest.raises(AssertionError, match="from a newer release"):
                old_worker.start()
