"""The chart's containers as real processes, with a real API server and PostgreSQL.

There are no nodes, so these tests start the processes and write the pods' status themselves.
"""

import re
from types import SimpleNamespace

import pytest

from tailslate_services.client import Client
from tests.deploy.release import API_KEY, CHART, Release
from tests.films import film
from tests.servers import eventually, free_port
from tests.servers.postgres import postgres
from tests.servers.triton import toy_model
from tests.services.processes import run
from tests.services.scaler.namespace import lease_holders

READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}


@pytest.fixture(scope="module")
def stack(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("running")
    models = {"model_store": str(folder / "models")}
    added = run("models", "add", "toy", toy_model(folder, shape=(4,)).path, **models)
    assert added.returncode == 0, added.stderr
    values = {
        "settings": {"storage": str(folder / "storage")},
        # No broker is there. Events then wait, and a metric counts them.
        "api": {"settings": {"kafka": f"127.0.0.1:{free_port()}"}},
        "scaler": {"settings": {"scale_interval_s": 1, "cpu_node_price": 1, "gpu_node_price": 5}},
        "triton": {"gpu": False, "settings": {"models": "toy", "threads": 1, **models}},
    }
    with postgres() as database:
        release = Release(cluster, folder, database.url, values)
        release.migrate()
        with (
            release.start("triton") as triton,
            release.start("api", address := f"127.0.0.1:{triton.ports['grpc']}") as api,
            release.start("workers", address) as worker,
            Client(api.url("http"), API_KEY) as client,
        ):
            yield SimpleNamespace(
                release=release,
                database_url=database.url,
                client=client,
                containers=[triton, api, worker],
            )


def metrics(container):
    text = container.get("metrics" if "metrics" in container.ports else "http", "/metrics").text
    # prometheus_client's parser would add `_total` to the names of Triton's counters.
    return {name: float(value) for name, value in re.findall(r"(?m)^(\w+).* (\S+)$", text)}


def leads(scaler):
    return metrics(scaler)["tailslate_scaler_leader"] == 1


def test_a_second_scaler_takes_over_when_the_leader_is_killed(stack):
    release, client = stack.release, stack.client

    def sizes_become(**sizes):
        for pool, size in sizes.items():
            client.set_pool(pool, policy={"minimum": size})
        eventually(lambda: all(len(release.pods(pool)) == size for pool, size in sizes.items()))

    def holder():
        return lease_holders(stack.database_url).get("scaler/tailslate-scaler")

    with release.start("scaler") as first:
        sizes_become(workers=3, triton=2)
        with release.start("scaler") as second:
            identity = holder()
            [leader] = [each for each in (first, second) if identity in each.log.read_text()]
            follower = second if leader is first else first
            eventually(lambda: leads(leader) and not leads(follower))

            leader.kill()
            sizes_become(workers=5, triton=3)
            assert holder() != identity
            assert holder() in follower.log.read_text()
            follower.stop()
            assert not holder()


def test_the_scaler_sees_ready_pods_and_raises_the_memory_of_a_killed_one(stack):
    release = stack.release

    def memory():
        return release.spec("workers")["containers"][0]["resources"]["limits"]["memory"]

    with release.start("scaler"):
        release.write_status("workers", READY)
        eventually(lambda: stack.client.pools().pools[0].ready == 1)

        assert memory() == "1536Mi"
        killed = {"terminated": {"reason": "OOMKilled", "exitCode": 137}}
        status = {"name": "workers", "image": "none", "lastState": killed}
        release.write_status("workers", {"containerStatuses": [status]})
        eventually(lambda: memory() == "2304Mi")
        eventually(
            lambda: release.request("GET", "events?fieldSelector=reason=OutOfMemory")["items"]
        )


def test_the_probes_pass_and_each_metric_of_the_dashboard_and_the_rules_exists(stack, tmp_path):
    text = "".join(path.read_text() for path in (CHART / "monitoring").iterdir())
    missing = set(re.findall(r"\b(?:tailslate|nv)_\w+", text))
    assert missing

    with stack.release.start("scaler") as scaler:
        containers = [*stack.containers, scaler]
        for container in containers:
            assert all(container.passes(key) for key in container.spec if key.endswith("Probe"))

        # Some figures are known only once a scaler has seen a job through. This one uses no model,
        # so the ratio has to be pinned.
        stack.client.set_pool("triton", policy={"ratio": 4})
        eventually(lambda: leads(scaler))
        job = stack.client.upload(film(tmp_path / "clip.mp4", seconds=4), pipelines=["shots"])
        assert stack.client.wait(job.id).status == "succeeded"

        def all_seen():
            missing.difference_update(*map(metrics, containers))
            return not missing

        try:
            eventually(all_seen)
        except AssertionError:
            pytest.fail(f"no service has {sorted(missing)}")
