import psutil
import pytest

from tests.servers import eventually, free_port
from tests.services.processes import have_ended, run, service


@pytest.mark.slow
def test_a_frozen_worker_is_not_ready_and_is_replaced(clip, rig, tmp_path):
    with service("up", tmp_path, workers=1, replicas=0) as up:
        job = up.client.upload(clip, **rig.job("pause"))
        runner = psutil.Process(eventually(rig.observers)[0])
        frozen = [runner.parent(), runner]
        for process in frozen:
            process.suspend()
        rig.go()
        eventually(lambda: "stopped answering" in up.log.read_text(), timeout_s=60)
        assert have_ended(frozen)
        assert up.markers(job)
        samples = up.http.get("/v1/pools/history").json()["samples"]
        ready = "".join(str(sample["workers_ready"]) for sample in samples)
        assert "100" in ready


@pytest.mark.timeout(60)
def test_a_second_up_on_the_same_folder_is_refused(up):
    folder = up.settings["data_dir"]
    done = run("up", data_dir=folder, port=free_port(), workers=0, replicas=0)
    assert done.returncode == 1
    assert f"another `tailslate up` is using {folder}" in done.stderr
