"""The chart's containers as real processes, with a real API server and PostgreSQL.

There are no nodes, so these tests start the processes and write the pods' status themselves.
Each has a read-only root if the chart says so, and can then write only to the chart's mounts.
"""

import re
import shutil
from types import SimpleNamespace

import httpx
import pytest

from tailslate.engine.registry import installed
from tailslate_models import CATALOG, default_cache_dir
from tailslate_models.adding import add
from tailslate_models.library import ModelLibrary
from tailslate_models.siglip import embed_texts
from tailslate_models.store.remote import publish
from tailslate_services.client import Client
from tailslate_services.settings.sources import S3Settings
from tailslate_services.sources.remote_store import BucketStore
from tests.deploy.release import API_KEY, CHART, Release
from tests.films import film
from tests.servers import eventually, free_port
from tests.servers.postgres import postgres
from tests.servers.triton import toy_model
from tests.services.scaler.namespace import lease_holders

READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}


def claims(*names):
    return {
        "volumes": [{"name": n, "persistentVolumeClaim": {"claimName": n}} for n in names],
        "volumeMounts": [{"name": n, "mountPath": f"/{n}"} for n in names],
    }


@pytest.fixture(scope="module")
def stack(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("running")
    # Someone adds and tunes a model on their own machine, and publishes it.
    library = ModelLibrary(store_dir=folder / "laptop")
    toy = add(library, "toy", toy_model(folder, shape=(4,)).path)
    library.store.append(toy, "tuned", items_per_s=21)
    publish(library.store, BucketStore(str(folder / "published"), S3Settings.of()))
    published = {"published_models": "/published"}
    values = {
        "settings": {"storage": "/storage"},
        # No broker is there. Events then wait, and a metric counts them.
        "api": {
            "settings": {"kafka": f"127.0.0.1:{free_port()}", **published},
            **claims("storage", "published"),
        },
        "workers": claims("storage"),
        "scaler": {
            "settings": {"scale_interval_s": 1, "cpu_node_price": 1, "gpu_node_price": 5}
            | published,
            **claims("published"),
        },
        # The chart gives it a GPU by default, which it will not find or cannot use.
        "triton": {
            "settings": {
                "threads": 1,
                "extra_models": "speech_recognition",
                "model_store": str(folder / "replica"),
                "published_models": str(folder / "published"),
            }
        },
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
                api=api,
                worker=worker,
                containers=[triton, api, worker],
            )


def metrics(container):
    text = container.get("metrics" if "metrics" in container.ports else "http", "/metrics").text
    # prometheus_client's parser would add `_total` to the names of Triton's counters.
    return {name: float(value) for name, value in re.findall(r"(?m)^(\w+).* (\S+)$", text)}


def leads(scaler):
    return metrics(scaler)["tailslate_scaler_leader"] == 1


def test_the_scaler_starts_from_the_published_throughput(stack):
    with stack.release.start("scaler") as scaler:
        # A task of 10 s, over 30 items at 21 a second.
        found = eventually(lambda: re.search(r'"guessed_ratio": ([\d.]+)', scaler.log.read_text()))
        assert float(found[1]) == 7
        scaler.stop()


def test_the_api_shows_published_versions_and_a_replica_that_fell_back_to_the_cpu(stack):
    def listing():
        url, key = stack.api.url("http"), {"Authorization": f"Bearer {API_KEY}"}
        found = httpx.get(f"{url}/v1/models", headers=key, trust_env=False, timeout=60).json()
        return all(model["ready"] for model in found["models"]) and found

    found = eventually(listing)
    [*_, toy] = [model for model in found["models"] if model["name"] == "toy"]
    assert (toy["version"], toy["precision"], toy["versions"][-1]["note"]) == (2, "fp32", "tuned")
    [replica] = found["replicas"]
    assert {model["name"] for model in replica["models"]} == {"toy", *CATALOG}
    for how in (model["execution"] for model in replica["models"]):
        assert (how["runtime"], how["device"], how["precision"]) == ("onnxruntime", "cpu", "fp32")
        assert "GPU" in how["fallbacks"][-1]
    labels = 'device="cpu",fallback="true",model="toy",precision="fp32",runtime="onnxruntime"'
    assert f"tailslate_served_models{{{labels}}} 2.0" in stack.api.get("http", "/metrics").text


def test_every_pipeline_runs_with_a_read_only_root(stack, tmp_path):
    # Spare the worker the text encoder's download. It still fetches and writes each token's row.
    embed_texts(["anything"])
    cache = stack.worker.folder / "tailslate-cache" / "models"
    for folder in (default_cache_dir() / "models").glob("siglip_t*-*"):
        shutil.copytree(folder, cache / folder.name, ignore=shutil.ignore_patterns("*.f32"))

    options = {"labels": {"phrases": ["a red car"]}}
    clip = film(tmp_path / "clip.mp4", seconds=4, seed=7)
    job = stack.client.wait(stack.client.upload(clip, pipelines=installed(), options=options).id)
    assert job.status == "succeeded", job.error
    assert stack.client.result(job.id).stats.inferences["visual_recognition"]
    assert list(cache.glob("*/*.f32"))
    shutil.rmtree(cache)
    for path in (f"/v1/jobs/{job.id}/frame?at_s=1", f"/v1/jobs/{job.id}/result?format=html"):
        key = {"Authorization": f"Bearer {API_KEY}"}
        httpx.get(
            stack.api.url("http") + path, headers=key, trust_env=False, timeout=60
        ).raise_for_status()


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
