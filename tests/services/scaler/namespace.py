"""Two pools in a real control plane that has no nodes, and `tailslate scaler run` to size them."""

import secrets

import httpx

from tailslate_services.db.engine import Database
from tailslate_services.db.tables import LeaseRow
from tests.servers import eventually, free_port
from tests.servers.programs import Server
from tests.services.processes import TAILSLATE, environment

POOLS = {"workers": "workers", "triton": "triton"}
RULES = [
    ("apps", "deployments", ["get", "patch"], list(POOLS)),
    ("apps", "deployments/scale", ["patch"], list(POOLS)),
    ("", "pods", ["list"], []),
    ("metrics.k8s.io", "pods", ["list"], []),
    ("", "events", ["create"], []),
]
READY = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
GPU_TOLERATION = {"key": "nvidia.com/gpu", "operator": "Exists"}


class Namespace:
    """Two Deployments of one pod each, and an account with no more than RULES."""

    def __init__(self, cluster):
        self.cluster, self.name = cluster, f"test-{secrets.token_hex(4)}"
        cluster.request("POST", "/api/v1/namespaces", {"metadata": {"name": self.name}})
        named, rbac = {"metadata": {"name": "scaler"}}, "apis/rbac.authorization.k8s.io/v1"
        rules = [
            {"apiGroups": [group], "resources": [kind], "verbs": verbs, "resourceNames": names}
            for group, kind, verbs, names in RULES
        ]
        binding = {
            "roleRef": {"kind": "Role", "name": "scaler"},
            "subjects": [{"kind": "ServiceAccount", "name": "scaler"}],
        }
        self.do("POST", "serviceaccounts", named)
        self.do("POST", "roles", named | {"rules": rules}, rbac)
        self.do("POST", "rolebindings", named | binding, rbac)
        self.kubeconfig = cluster.kubeconfig(cluster.token(self.name, "scaler"))
        for pool in POOLS:
            self.do("POST", "deployments", deployment(pool), "apis/apps/v1")

    def do(self, method, resource, body=None, root="api/v1"):
        return self.cluster.request(method, f"/{root}/namespaces/{self.name}/{resource}", body)

    def spec(self, pool):
        return self.do("GET", f"deployments/{pool}", root="apis/apps/v1")["spec"]["template"][
            "spec"
        ]

    def pods(self, pool, memory=None):
        pods = self.do("GET", f"pods?labelSelector=pool={pool}")["items"]
        return [pod for pod in pods if memory in (None, limits(pod["spec"])["memory"])]

    def set_status(self, pod, status):
        self.do("PATCH", f"pods/{pod['metadata']['name']}/status", {"status": status})

    def kill_for_memory(self, pool, memory):
        killed = {"terminated": {"reason": "OOMKilled", "exitCode": 137}}
        status = {"name": pool, "image": "none", "lastState": killed}
        pod = eventually(lambda: self.pods(pool, memory))[0]
        self.set_status(pod, READY | {"containerStatuses": [status]})


def deployment(pool):
    container = {
        "name": pool,
        "image": "none",
        "ports": [{"name": "metrics", "containerPort": 8002}],
        "resources": {"requests": {"cpu": "1"}, "limits": {"memory": "1Gi", "nvidia.com/gpu": "1"}},
    }
    pod = {"containers": [container], "tolerations": [GPU_TOLERATION], "nodeSelector": {"a": "b"}}
    template = {"metadata": {"labels": {"pool": pool}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"pool": pool}}, "template": template}
    return {"metadata": {"name": pool}, "spec": spec}


def limits(spec):
    return spec["containers"][0]["resources"]["limits"]


def lease_holders(database_url):
    with Database(database_url) as db, db.read() as session:
        return {row.name: row.holder for row in session.query(LeaseRow)}


class ScalerProcess(Server):
    def __init__(self, folder, namespace, **settings):
        folder.mkdir(exist_ok=True)
        self.port = free_port()
        settings |= {"namespace": namespace.name, "kubeconfig": namespace.kubeconfig}
        settings |= {"workers_deployment": "workers", "triton_deployment": "triton"}
        settings |= {"lease": "scaler", "scaler_metrics_port": self.port}
        super().__init__(folder, [TAILSLATE, "scaler", "run"], env=environment(settings))

    def get(self, path):
        return httpx.get(f"http://127.0.0.1:{self.port}{path}", trust_env=False, timeout=60)

    def is_ready(self):
        try:
            return self.get("/healthz").is_success
        except httpx.TransportError:
            return False
