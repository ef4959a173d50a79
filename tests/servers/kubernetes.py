"""A real Kubernetes control plane: etcd, kube-apiserver and kube-controller-manager.

It has no nodes, so pods stay pending. A test that needs more writes their status itself.
"""

import json
import os
import secrets
import shutil
import ssl
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from filelock import FileLock

from tailslate_models.builtin.cache import default_cache_dir
from tests.servers import eventually, free_port, unavailable

_PACKAGES = ("kubernetes-server=1.34.3", "etcd=3.4.16", "kubernetes-helm=4.2.0")
_CONTROLLERS = "deployment,replicaset,serviceaccount,namespace,garbagecollector"


def program(name):
    """The path of etcd, kube-apiserver, kube-controller-manager or helm, installed if need be."""
    if found := shutil.which(name):
        return found
    prefix = default_cache_dir() / "test-servers" / "-".join(_PACKAGES).replace("=", "-")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not (prefix / "installed").exists():
            _install(name, prefix)
    return str(prefix / "bin" / name)


def _install(name, prefix):
    how = f"{name} is missing: put it on PATH, or let micromamba install {' '.join(_PACKAGES)}"
    if not shutil.which("micromamba"):
        unavailable(how)
    shutil.rmtree(prefix, ignore_errors=True)
    command = ["micromamba", "create", "-qy", "-p", prefix, "--override-channels", "-c"]
    done = subprocess.run([*command, "conda-forge", *_PACKAGES], capture_output=True, text=True)
    if done.returncode:
        unavailable(f"{how}\n{done.stderr[-1000:]}")
    (prefix / "installed").touch()


@dataclass(frozen=True)
class Cluster:
    url: str
    folder: Path
    admin: httpx.Client
    """Speaks the REST API with every right."""

    def request(self, method, path, body=None):
        """The administrator's request, which must succeed. A PATCH is a JSON merge patch."""
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        response = self.admin.request(method, path, json=body, headers={"Content-Type": kind})
        assert response.is_success, response.text
        return response.json()

    def token(self, namespace, account):
        """A token of this ServiceAccount."""
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
        return self.request("POST", path, {"spec": {}})["status"]["token"]

    def kubeconfig(self, token=None):
        """A kubeconfig file that names only this cluster: the administrator's, or a token's."""
        token = token or self.admin.headers["Authorization"].removeprefix("Bearer ")
        cluster = {"server": self.url, "certificate-authority": str(self.folder / "apiserver.crt")}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path = self.folder / f"kubeconfig-{secrets.token_hex(4)}"
        path.write_text(json.dumps(config))
        return path

    def helm(self, *arguments):
        """Run helm as the administrator, and return what it prints."""
        homes = {f"HELM_{kind}_HOME": str(self.folder) for kind in ("CACHE", "CONFIG", "DATA")}
        homes["HOME"] = str(self.folder)  # Or it leaves a .kube folder where the tests run.
        command = [program("helm"), f"--kubeconfig={self.kubeconfig()}", *arguments]
        done = subprocess.run(command, env=homes, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout


@contextmanager
def cluster():
    """Yield a Cluster on loopback."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

        def start(name, *flags):
            command = [program(name), *flags]
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            # Nothing is inherited, so that no proxy or surrounding cluster is ever asked.
            environment = {"ETCD_UNSUPPORTED_ARCH": os.uname().machine.replace("aarch", "arm")}
            process = stack.enter_context(
                subprocess.Popen(command, stdout=log, stderr=log, cwd=folder, env=environment)
            )
            stack.callback(process.kill)
            return process

        etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        start(
            "etcd",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
        )

        port, token = free_port(), secrets.token_hex(16)
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        server = start(
            "kube-apiserver",
            f"--etcd-servers={etcd}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            "--endpoint-reconciler-type=none",
            "--cert-dir=.",
            "--authorization-mode=RBAC",
            "--token-auth-file=tokens.csv",
            # The server makes this key for its own certificate before it reads these two flags.
            "--service-account-key-file=apiserver.key",
            "--service-account-signing-key-file=apiserver.key",
            "--service-account-issuer=https://127.0.0.1",
            "--service-cluster-ip-range=10.0.0.0/24",
        )
        url = f"https://127.0.0.1:{port}"

        def answer():
            assert server.poll() is None, (folder / "kube-apiserver.log").read_text()[-3000:]
            try:
                trust = ssl.create_default_context(cafile=folder / "apiserver.crt")
                with httpx.Client(verify=trust, trust_env=False) as client:
                    return client.get(f"{url}/readyz").is_success and trust
            except (OSError, httpx.TransportError):
                return False

        admin = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            verify=eventually(answer, timeout_s=300),
            trust_env=False,
            timeout=60,
        )
        started = Cluster(url, folder, stack.enter_context(admin))
        start(
            "kube-controller-manager",
            f"--kubeconfig={started.kubeconfig()}",
            f"--controllers={_CONTROLLERS}",
            "--leader-elect=false",
            "--secure-port=0",
        )
        yield started
