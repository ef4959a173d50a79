"""What the chart installs into a real API server."""

import json
from importlib.metadata import version
from itertools import product

import pytest
import yaml

from tailslate_services.scaler.kubernetes.api import KubernetesApi, RefusedError
from tailslate_services.scaler.kubernetes.driver import KubernetesDriver
from tailslate_services.schemas.resources import Resources
from tests.deploy.release import CHART, REQUIRED, Release
from tests.servers import eventually

DATABASE = "postgresql://tailslate:secret@db.invalid/tailslate"
POOLS = {"workers": "tailslate-workers", "triton": "tailslate-triton"}
VALUES = {
    "settings": REQUIRED["settings"] | {"allow_buckets": ["s3://a", "s3://b"], "webhooks": True},
    "api": {"settings": {"max_unfinished_jobs": 2_000_000, "webhooks": False}},
    "triton": {
        "nodes": "dedicated",
        "nodeSelector": {"gpu": "t4"},
        "runtimeClassName": "nvidia",
        "startupSeconds": 900,
        "settings": {"published_models": "s3://models/tailslate", "fp16": False},
    },
    "serviceAccount": {"annotations": {"role": "all"}, "scalerAnnotations": {"role": "reader"}},
    "monitoring": {"grafana": True},
}


@pytest.fixture(scope="module")
def release(cluster, tmp_path_factory):
    runtime = {"metadata": {"name": "nvidia"}, "handler": "nvidia"}
    cluster.request("POST", "/apis/node.k8s.io/v1/runtimeclasses", runtime)
    return Release(cluster, tmp_path_factory.mktemp("release"), DATABASE, VALUES)


def render(cluster, *values):
    required = f"--set-json={json.dumps(REQUIRED)}"
    text = cluster.helm("template", "films", CHART, required, *(f"--set={v}" for v in values))
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(text)}


def account(release, name):
    token = release.cluster.token(release.namespace, f"tailslate-{name}")
    return KubernetesApi(release.namespace, release.cluster.kubeconfig(token))


def rights(release, name):
    token = release.cluster.token(release.namespace, name)
    review = release.cluster.admin.post(
        "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews",
        json={"spec": {"namespace": release.namespace}},
        headers={"Authorization": f"Bearer {token}"},
    ).json()["status"]
    assert not review["incomplete"]
    return {
        right
        for rule in review["resourceRules"]
        for right in product(
            rule["verbs"], rule["apiGroups"], rule["resources"], rule.get("resourceNames", ["*"])
        )
    }


@pytest.mark.parametrize("service", ["api", "workers", "scaler", "triton"])
def test_the_pods_meet_the_restricted_standard(release, service):
    assert eventually(lambda: release.pods(service))[0]["spec"]["enableServiceLinks"] is False


def test_the_migration_needs_nothing_that_is_installed_after_it(release):
    release.request("POST", "jobs?dryRun=All", release.migration, "apis/batch/v1")
    default = "serviceaccounts?fieldSelector=metadata.name=default"
    eventually(lambda: release.request("GET", default)["items"])
    pod = {"metadata": {"name": "migrate"}, "spec": release.spec("migrate")}
    admitted = release.request("POST", "pods?dryRun=All", pod)
    assert admitted["spec"]["serviceAccountName"] == "default"


def test_every_container_is_accepted_by_the_command_line(release, settings_of):
    api, workers, scaler, triton, migrate = (
        settings_of(*release.command(service))
        for service in ("api", "workers", "scaler", "triton", "migrate")
    )
    worker = workers.worker
    assert {each.database.url for each in (api, worker, scaler, migrate)} == {DATABASE}
    assert (api.submission.max_unfinished_jobs, api.submission.webhooks) == (2_000_000, False)
    assert api.sources.allow_buckets == worker.sources.allow_buckets == ("s3://a", "s3://b")
    address = f"tailslate-triton.{release.namespace}.svc:{triton.server.grpc_port}"
    assert api.inference.triton == worker.inference.triton == (address,)
    assert release.request("GET", "services/tailslate-triton")["spec"]["clusterIP"] == "None"
    assert release.spec("workers")["terminationGracePeriodSeconds"] > worker.tasks.drain_s + 5


def test_a_service_gets_only_the_secrets_that_it_needs(release):
    def holders(variable):
        services = ("api", "workers", "scaler", "triton", "migrate")
        return [service for service in services if variable in release.command(service)[1]]

    assert holders("TAILSLATE_API_KEYS") == ["api"]
    assert "triton" not in holders("TAILSLATE_DATABASE_URL")


def test_triton_takes_a_gpu_on_its_own_nodes(release):
    spec = release.spec("triton")
    assert spec["containers"][0]["image"].endswith(f"/tailslate-triton:{version('tailslate')}")
    assert spec["containers"][0]["resources"]["limits"]["nvidia.com/gpu"] == "1"
    assert spec["nodeSelector"] == {"gpu": "t4", "tailslate/pool": "triton"}
    assert {each["key"] for each in spec["tolerations"]} == {"nvidia.com/gpu", "tailslate/pool"}


def test_a_replica_knows_of_its_gpu_and_of_its_start_up_probe(release, settings_of):
    replica, spec = settings_of(*release.command("triton")), release.spec("triton")
    probe = spec["containers"][0]["startupProbe"]
    assert replica.startup_s == probe["periodSeconds"] * probe["failureThreshold"] == 900
    assert (replica.expect_gpu, replica.fp16, spec["runtimeClassName"]) == (True, False, "nvidia")
    assert "runtimeClassName" not in release.spec("workers")


def test_the_api_and_the_scaler_can_read_what_the_replicas_pull(release, settings_of, cluster):
    def variables(deployment):
        [container] = deployment["template"]["spec"]["containers"]
        return {each["name"] for each in container["env"]}

    for service in ("api", "scaler", "triton"):
        publishing = settings_of(*release.command(service)).publishing
        assert publishing.published_models == "s3://models/tailslate"
        assert "TAILSLATE_S3_SECRET_KEY" in variables(release.deployment(service))
    scaler_account = release.request("GET", "serviceaccounts/tailslate-scaler")
    assert scaler_account["metadata"]["annotations"]["role"] == "reader"

    chart = render(cluster, "triton.settings.published_models=/a/folder")
    assert variables(chart["Deployment", "films-tailslate-scaler"]["spec"]) == {
        "TAILSLATE_DATABASE_URL",
        "TAILSLATE_STORAGE",
    }


def test_workers_can_take_a_gpu_to_decode_on(cluster, tmp_path, settings_of):
    values = {"gpu": True, "runtimeClassName": "nvidia", "settings": {"cache_dir": "/shared"}}
    release = Release(cluster, tmp_path, DATABASE, {"workers": values})
    spec, worker = release.spec("workers"), settings_of(*release.command("workers")).worker
    [container] = spec["containers"]
    assert "/tailslate-dali:" in container["image"]
    assert container["resources"]["limits"]["nvidia.com/gpu"] == "1"
    assert (spec["runtimeClassName"], spec["tolerations"][0]["key"]) == ("nvidia", "nvidia.com/gpu")
    assert (worker.tasks.preprocess, str(worker.inference.models.cache_dir)) == ("dali", "/shared")


def test_triton_can_do_without_a_gpu(cluster):
    triton = json.dumps(render(cluster, "triton.gpu=false")["Deployment", "films-tailslate-triton"])
    assert "tailslate-triton-cpu:" in triton
    assert "nvidia" not in triton
    assert '"TAILSLATE_EXPECT_GPU", "value": "false"' in triton


def test_the_example_nodes_take_the_dedicated_pools(cluster):
    chart = render(cluster, "workers.nodes=dedicated", "triton.nodes=dedicated")
    examples = yaml.safe_load_all((CHART.parents[1] / "nodes" / "karpenter.yaml").read_text())
    for pool, example in zip(POOLS, examples, strict=True):
        pod = chart["Deployment", f"films-tailslate-{pool}"]["spec"]["template"]["spec"]
        node = example["spec"]["template"]
        assert pod["nodeSelector"] == node["metadata"]["labels"]
        for taint in node["spec"]["taints"]:
            assert any(taint.items() <= each.items() for each in pod["tolerations"])


def test_the_rules_and_the_dashboard_are_installed_unchanged(cluster, release):
    rules = render(cluster, "monitoring.prometheus=true")[
        "PrometheusRule", "films-tailslate-monitoring"
    ]
    assert rules["spec"] == yaml.safe_load((CHART / "monitoring" / "alerts.yaml").read_text())
    [dashboard] = release.request("GET", "configmaps/tailslate-monitoring")["data"].values()
    assert dashboard == (CHART / "monitoring" / "dashboard.json").read_text()


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("registry=", "registry"),
        ("workers.replicas=3", "replicas"),
        ("triton.nodes=mine", "nodes"),
        ("settings.api_keys=admin:0123456789abcdef", "api_keys"),
        ("wrokers.nodes=shared", "wrokers"),
    ],
)
def test_a_bad_value_is_refused_by_name(cluster, value, named):
    with pytest.raises(AssertionError, match=f"(?s)schema.*{named}"):
        render(cluster, value)


def test_the_scalers_account_can_do_nothing_else(release):
    release.request("POST", "serviceaccounts", {"metadata": {"name": "anyone"}})
    everyones = rights(release, "anyone")
    assert rights(release, "tailslate-services") == everyones
    assert rights(release, "tailslate-scaler") - everyones == {
        *product(["get", "patch"], ["apps"], ["deployments"], POOLS.values()),
        *product(["patch"], ["apps"], ["deployments/scale"], POOLS.values()),
        *product(["list"], ["", "metrics.k8s.io"], ["pods"], "*"),
        ("create", "", "events", "*"),
    }
    with account(release, "scaler") as api:
        for request in [
            ("GET", "v1", "secrets/tailslate"),
            ("PATCH", "apps/v1", "deployments/tailslate-api/scale", {"spec": {"replicas": 0}}),
            ("DELETE", "apps/v1", "deployments/tailslate-workers"),
        ]:
            with pytest.raises(RefusedError, match="forbidden"):
                api.call(*request)


@pytest.mark.parametrize("server_side", ["true", "false"])
def test_an_upgrade_does_not_undo_the_scaler(cluster, tmp_path, server_side):
    release = Release(cluster, tmp_path, DATABASE, VALUES)
    wanted = {
        "workers": Resources(cpu=0.25, memory="512Mi", nodes="dedicated"),
        "triton": Resources(cpu=3, memory="12Gi", nodes="shared"),
    }
    with account(release, "scaler") as api:
        driver = KubernetesDriver(api, POOLS)
        for pool, resources in wanted.items():
            driver.resize(pool, 3)
            driver.provision(pool, resources)

        release.upgrade(f"--server-side={server_side}", "--set=tag=next")
        for pool, resources in wanted.items():
            found = driver.observe(pool)
            assert (found.state.desired, dict(found.resources)) == (3, dict(resources))
            assert release.spec(pool)["containers"][0]["image"].endswith(":next")

        # Values that have changed are meant.
        how = "--force-conflicts" if server_side == "true" else "--server-side=false"
        release.upgrade(how, "--set=workers.resources.limits.memory=3Gi")
        assert driver.observe("workers").resources.memory == 3 * 2**30
        assert driver.observe("workers").state.desired == 3
        assert dict(driver.observe("triton").resources) == dict(wanted["triton"])
