"""Against a real API server. It has no nodes, so these tests write the pods' status themselves."""

import logging

import pytest

from tailslate_services.client import ApiError
from tailslate_services.scaler.driver import DriverError, DryRun
from tailslate_services.scaler.kubernetes.api import KubernetesApi
from tailslate_services.scaler.kubernetes.driver import KubernetesDriver
from tailslate_services.scaler.snapshot import PoolState
from tailslate_services.schemas.resources import ResourceBounds, Resources
from tests.servers import eventually, free_port, kubernetes
from tests.services.processes import service
from tests.services.scaler.namespace import (
    GPU_TOLERATION,
    POOLS,
    READY,
    Namespace,
    ScalerProcess,
    lease_holders,
    limits,
)


@pytest.fixture(scope="module")
def cluster():
    with kubernetes.cluster() as started:
        yield started


@pytest.fixture
def namespace(cluster):
    return Namespace(cluster)


@pytest.fixture
def api(namespace):
    def authorized():
        try:
            return api.call("GET", "v1", "pods")["items"]
        except DriverError:
            return False

    with KubernetesApi(namespace.name, namespace.kubeconfig) as api:
        eventually(authorized)
        yield api


@pytest.fixture
def driver(api):
    return KubernetesDriver(api, POOLS, ResourceBounds(memory="2Gi"))


def reaches(driver, pool, desired, ready, starting):
    eventually(lambda: driver.observe(pool).state == PoolState(desired, ready))
    eventually(lambda: len(driver._pods(driver._deployment("GET", pool))) == ready + starting)


def test_both_pools_are_resized_and_their_pods_counted(namespace, driver):
    driver.resize("workers", 0)
    driver.resize("triton", 3)
    reaches(driver, "workers", 0, 0, 0)
    reaches(driver, "triton", 3, 0, 3)
    namespace.set_status(namespace.pods("triton")[0], READY | {"podIP": "127.0.0.1"})
    reaches(driver, "triton", 3, 1, 2)
    assert driver.observe("triton").metrics_urls == ("http://127.0.0.1:8002/metrics",)


def test_a_pod_that_is_to_go_has_its_grace_period_and_no_longer_counts(namespace, driver):
    [pod] = eventually(lambda: namespace.pods("workers"))
    # Only a pod that is bound to a node is ended gracefully. The node need not exist.
    binding = {"metadata": {"name": pod["metadata"]["name"]}, "target": {"name": "node"}}
    namespace.do("POST", f"pods/{pod['metadata']['name']}/binding", binding)
    namespace.set_status(pod, READY)
    reaches(driver, "workers", 1, 1, 0)
    driver.resize("workers", 0)
    reaches(driver, "workers", 0, 0, 0)
    assert namespace.pods("workers")[0]["metadata"]["deletionGracePeriodSeconds"] == 30


def test_resources_change_by_a_rollout_that_keeps_the_rest(namespace, driver):
    namespace.set_status(eventually(lambda: namespace.pods("triton"))[0], READY)
    wanted = Resources(cpu=0.25, memory="512Mi", nodes="dedicated")
    assert (
        driver.provision("triton", wanted)
        == "triton now has cpu 0.25, memory 512Mi, nodes dedicated"
    )
    assert driver.provision("triton", wanted) is None
    assert driver.observe("triton").resources == wanted
    reaches(driver, "triton", 1, 1, 1)  # The old pod serves until the new one is ready.
    spec = namespace.spec("triton")
    assert limits(spec) == {"memory": "512Mi", "nvidia.com/gpu": "1"}
    assert spec["nodeSelector"] == {"a": "b", "tailslate/pool": "triton"}
    assert [t["key"] for t in spec["tolerations"]] == ["nvidia.com/gpu", "tailslate/pool"]

    driver.provision("triton", Resources(nodes="shared"))
    spec = namespace.spec("triton")
    assert (spec["nodeSelector"], spec["tolerations"]) == ({"a": "b"}, [GPU_TOLERATION])
    with pytest.raises(DriverError, match="above the limit of 2Gi"):
        driver.provision("triton", Resources(memory="3Gi"))


@pytest.mark.parametrize("wanted", [Resources(), Resources(memory="1Gi")])
def test_each_kill_for_memory_raises_the_limit_once_up_to_the_cap(namespace, driver, wanted):
    messages = []
    for limit, outcome in [
        ("1Gi", "; raised to 1536Mi"),
        ("1536Mi", "; raised to 2Gi"),
        ("2Gi", ", the cap"),
    ]:
        namespace.kill_for_memory("workers", limit)
        messages.append(f"workers ran out of memory at {limit}{outcome}")
        assert driver.provision("workers", wanted) == messages[-1]
        assert driver.provision("workers", wanted) is None
    events = namespace.do("GET", "events?fieldSelector=reason=OutOfMemory")["items"]
    assert sorted(event["message"] for event in events) == sorted(messages)

    driver.provision("workers", Resources(memory="768Mi"))
    assert limits(namespace.spec("workers"))["memory"] == "768Mi"


def test_use_is_a_share_of_what_the_ready_pods_were_given(namespace, api, driver, monkeypatch):
    """A metrics server needs nodes, so its answer alone is written here."""
    [pod] = eventually(lambda: namespace.pods("workers"))
    namespace.set_status(pod, READY)
    container = {"name": "workers", "usage": {"cpu": "500000000n", "memory": "262144Ki"}}
    answer, call = {"items": [{"metadata": pod["metadata"], "containers": [container]}]}, api.call
    monkeypatch.setattr(api, "call", lambda *a, **k: answer if "metrics" in a[1] else call(*a, **k))
    assert driver.observe("workers").state == PoolState(1, 1, cpu=0.5, memory=0.25)


def test_a_dry_run_changes_nothing(driver, caplog):
    caplog.set_level(logging.INFO)
    dry = DryRun(driver)
    dry.resize("workers", 5)
    dry.provision("workers", Resources(cpu=2))
    pool = dry.observe("workers")
    assert (pool.state.desired, pool.resources.cpu) == (1, 1)
    assert "would resize workers to 5" in caplog.text
    assert 'would give workers {"cpu":2.0}' in caplog.text


def test_a_refusal_says_why(api):
    with pytest.raises(DriverError, match='cannot patch resource "deployments/scale"'):
        KubernetesDriver(api, {"workers": "api"}).resize("workers", 0)


def test_an_unreachable_cluster_is_named(namespace, cluster):
    path = cluster.kubeconfig()
    path.write_text(path.read_text().replace(cluster.url, f"https://127.0.0.1:{free_port()}"))
    with (
        KubernetesApi(namespace.name, path) as api,
        pytest.raises(DriverError, match="cannot reach Kubernetes"),
    ):
        KubernetesDriver(api, POOLS).observe("workers")


def test_a_bad_kubeconfig_is_named(tmp_path):
    with pytest.raises(DriverError, match="absent"):
        KubernetesApi("default", tmp_path / "absent")


def test_scaler_run_does_what_the_api_is_asked(namespace, api, tmp_path):
    settings = {"data_dir": tmp_path / "data", "scale_interval_s": 2, "max_memory": "4Gi"}
    database = f"sqlite:///{tmp_path}/shared.db"
    settings["database_url"] = database
    real = ScalerProcess(tmp_path / "real", namespace, **settings)
    dry = ScalerProcess(tmp_path / "dry", namespace, **settings, dry_run=True)

    with service("api", tmp_path, database_url=database) as platform:
        client = platform.client
        client.set_pool("workers", policy={"minimum": 3}, resources={"memory": "2Gi"})
        try:
            dry.start()
            eventually(lambda: "would resize workers to 3" in dry.log.read_text())
            assert lease_holders(database) == {}
            assert (client.pools().scaler, len(namespace.pods("workers"))) == (None, 1)
            dry.kill()

            real.start()
            eventually(lambda: 'tailslate_pool_size{pool="workers"} 3' in real.get("/metrics").text)
            assert KubernetesDriver(api, POOLS).observe("workers").state.desired == 3
            namespace.kill_for_memory("workers", "2Gi")
            eventually(lambda: client.pools().pools[0].deployed.get("memory") == "3Gi")
            assert "ran out of memory at 2Gi" in client.pools().decisions[0].reason
            with pytest.raises(ApiError, match="above the limit of 4Gi"):
                client.set_pool("workers", resources={"memory": "5Gi"})
            assert list(lease_holders(database)) == ["scaler/scaler"]
            real.stop()
            assert lease_holders(database) == {}
        finally:
            dry.kill()
            real.kill()
