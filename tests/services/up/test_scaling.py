"""The scaler under `tailslate up`, with real workers and real Triton replicas."""

import json

import pytest

from tailslate_models.store.folder import ModelStore
from tailslate_services.client import ApiError
from tailslate_services.settings.commands import UpSettings
from tailslate_services.up.limits import limits_for
from tests.films import film
from tests.servers import eventually, unavailable
from tests.servers.triton import toy_model
from tests.services.pipelines import Rig
from tests.services.processes import have_ended, run, service

GIB = 2**30
PRICES = {"cpu_node_price": 1, "gpu_node_price": 10}


def sizes(up, field="size"):
    return [getattr(pool, field) for pool in up.client.pools().pools]


@pytest.mark.timeout(900)
@pytest.mark.slow
def test_a_burst_grows_the_pools_idleness_shrinks_them_and_no_job_is_lost(tmp_path):
    clip, rig, store = (
        film(tmp_path / "clip.mp4", 8),
        Rig(tmp_path / "rig"),
        ModelStore(tmp_path / "m"),
    )
    store.append(toy_model(tmp_path).with_paths(store.copy_in), "added")
    limits = {"min_workers": 0, "max_workers": 2, "min_replicas": 0, "max_replicas": 2}
    with service("up", tmp_path, segment_s=2, model_store=store.root, **limits, **PRICES) as up:
        client = up.client
        assert sizes(up) == [0, 0]

        assert up.markers(client.upload(clip, pipelines=["shots"]))
        assert {decision.pool for decision in client.pools().decisions} == {"workers"}

        # The jobs stall at their fifth second, so that the burst lasts on a machine of any speed.
        client.set_pool("triton", policy={"ratio": 1})
        burst = [client.upload(clip, **rig.job("pause", "served")) for _ in range(4)]
        assert burst[0].models == {}
        no_triton = "the workers run the models themselves"
        eventually(lambda: sizes(up, "ready") == [2, 2] or no_triton in up.log.read_text(), 600)
        if no_triton in up.log.read_text():
            unavailable("Triton has no build for this machine")
        eventually(lambda: len(set(rig.observers())) == 2)
        assert client.pools().cost_per_hour == 22
        assert up.metric('tailslate_pool_size{pool="triton"}') == 2
        replicas = up.http.get("/v1/models").json()["replicas"]
        on_cpu = {"runtime": "onnxruntime", "device": "cpu", "precision": "fp32", "fallbacks": []}
        toy = {"name": "toy", "version": 1, "state": "ready", "execution": on_cpu}
        assert [toy in replica["models"] for replica in replicas] == [True, True]

        # Shrinking in the middle of tasks loses none of them.
        client.set_pool("workers", policy={"maximum": 1})
        client.set_pool("triton", policy={"maximum": 1})
        eventually(lambda: sizes(up) == [1, 1])
        rig.go()
        first, *others = [up.markers(job) for job in burst]
        assert len(first) >= 8
        assert others == [first] * 3
        assert all(client.job(job.id).models for job in burst)

        family = up.family()
        client.set_pool("workers", policy={"stabilization_s": 1, "smoothing_s": 1})
        client.set_pool("triton", policy={"stabilization_s": 1})
        eventually(lambda: sizes(up) == [0, 0])
        assert have_ended(family)

        assert max(sample.backlog for sample in client.pool_history()) >= 4
        found = client.pools()
        assert found.video_hour.replica_seconds > 0
        assert (found.scaler.running, found.scaler.last_error) == (True, None)
        flags = ("--video-hours-per-day", 24_000, "--format", "json")
        plan = json.loads(run("scaler", "plan", *flags, api_url=up.url, **PRICES).stdout)
        busy = 1000 * found.video_hour.worker_seconds / 3600
        assert plan["workers"] == pytest.approx(busy / 0.9, abs=1)
        assert min(found.cost_per_video_hour, found.busy_cost_per_video_hour) > 0
        assert found.measured_ratio > 0

        def why_no_triton():
            return up.http.get("/v1/models").json()["problem"] or ""

        eventually(lambda: why_no_triton() == "Triton is stopped until a job needs a model")
        client.set_pool("triton", policy={"maximum": 0})
        eventually(lambda: "maximum is 0" in why_no_triton())
        assert '"level": "error"' not in up.log.read_text()


def test_a_change_needs_an_admin_is_checked_and_outlasts_a_restart(tmp_path):
    keys = {scope: scope.ljust(16, "x") for scope in ("submit", "admin")}
    api_keys = ",".join(f"{scope}:{key}" for scope, key in keys.items())

    def put(scope, pool, **body):
        headers = {"Authorization": f"Bearer {keys[scope]}"}
        return up.http.put(f"/v1/pools/{pool}", json=body, headers=headers)

    with service("up", tmp_path, workers=0, replicas=0, api_keys=api_keys) as up:
        assert put("submit", "workers", policy={}).status_code == 403
        assert put("admin", "workers", policy={"drain_s": "7"}).json()["policy"]["drain_s"] == 7
        for pool, body, cause in [
            ("gpus", {}, "'workers' or 'triton'"),
            ("workers", {"policy": {"ratio": 2}}, "policy.ratio"),
            ("workers", {"policy": {"minimum": 1}}, "minimum 1 is above maximum 0"),
            ("workers", {"policy": {"maximum": 999}}, "above the limit"),
            ("workers", {"policy": {}, "resources": {"cpu": 1}}, "no resources of their own"),
        ]:
            answer = put("admin", pool, **body)
            assert (answer.status_code, cause in answer.json()["detail"]) == (422, True), (
                answer.text
            )
        up.kill()
        up.start()
        assert put("admin", "workers").json()["overrides"] == {"drain_s": 7}
        assert put("admin", "workers", policy={}).json()["policy"]["drain_s"] == 10
        with pytest.raises(ApiError, match="Authorization"):
            up.client.pools()


@pytest.mark.parametrize(
    ("settings", "cores", "memory", "ranges"),
    [
        ({}, 1, 1, [(1, 1), (1, 1)]),
        ({}, 8, 32, [(1, 8), (1, 2)]),
        ({}, 8, 6, [(1, 3), (1, 1)]),
        ({}, 64, 24, [(1, 12), (1, 4)]),
        ({"min_workers": 4, "max_replicas": 3}, 2, 8, [(4, 4), (1, 3)]),
        ({"workers": 3, "replicas": 0}, 8, 32, [(3, 3), (0, 0)]),
        ({"triton": "127.0.0.1:1"}, 2, 8, [(1, 2), (0, 0)]),
    ],
)
def test_the_machine_bounds_the_pools_unless_the_user_does(settings, cores, memory, ranges):
    defaults = limits_for(UpSettings.of(**settings), cores, memory * GIB).defaults
    assert [(pool.minimum, pool.maximum) for _, pool in defaults] == ranges
