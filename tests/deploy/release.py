"""The chart in a real control plane. That has no nodes, so `Release.start` plays the kubelet."""

import json
import secrets
import shutil
import subprocess
import sys
from base64 import b64decode
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import httpx
import psutil
import yaml

from tests.servers import eventually, free_port, unavailable
from tests.servers.programs import Server
from tests.services.processes import REPOSITORY, TAILSLATE, environment

CHART = REPOSITORY / "deploy" / "helm" / "tailslate"
API_KEY = "k" * 16
REQUIRED = {"registry": "registry.invalid", "settings": {"storage": "s3://videos/tailslate"}}


class Release:
    """In a namespace of its own, which admits only pods that meet the `restricted` standard."""

    def __init__(self, cluster, folder, database_url, values):
        self.cluster, self.folder = cluster, folder
        self.namespace = f"test-{secrets.token_hex(4)}"
        labels = {"pod-security.kubernetes.io/enforce": "restricted"}
        metadata = {"name": self.namespace, "labels": labels}
        cluster.request("POST", "/api/v1/namespaces", {"metadata": metadata})
        data = {"database_url": database_url, "api_keys": f"admin:{API_KEY}"}
        self.request("POST", "secrets", {"metadata": {"name": "tailslate"}, "stringData": data})
        (folder / "values.json").write_text(json.dumps(REQUIRED | values))
        self.upgrade("--install")

    def upgrade(self, *flags):
        # Helm would wait for the migration's Job, which no node runs.
        values = f"--values={self.folder / 'values.json'}"
        self.helm("upgrade", "tailslate", CHART, values, "--no-hooks", *flags)

    def helm(self, *arguments):
        return self.cluster.helm(f"--namespace={self.namespace}", *arguments)

    def request(self, method, resource, body=None, root="api/v1"):
        return self.cluster.request(method, f"/{root}/namespaces/{self.namespace}/{resource}", body)

    def deployment(self, service):
        return self.request("GET", f"deployments/tailslate-{service}", root="apis/apps/v1")["spec"]

    def pods(self, service):
        selector = f"app.kubernetes.io/component={service}"
        return self.request("GET", f"pods?labelSelector={selector}")["items"]

    @cached_property
    def migration(self):
        return yaml.safe_load(self.helm("get", "hooks", "tailslate"))

    def spec(self, service):
        workload = self.migration["spec"] if service == "migrate" else self.deployment(service)
        return workload["template"]["spec"]

    def command(self, service):
        """Its container's arguments and variables."""
        [container] = self.spec(service)["containers"]
        variables = {each["name"]: self._value(each) for each in container["env"]}
        return container["args"], {k: v for k, v in variables.items() if v is not None}

    def _value(self, variable):
        if "valueFrom" not in variable:
            return variable["value"]
        reference = variable["valueFrom"]["secretKeyRef"]
        data = self.request("GET", f"secrets/{reference['name']}")["data"]
        if reference.get("optional") and reference["key"] not in data:
            return None
        return b64decode(data[reference["key"]]).decode()

    def migrate(self):
        arguments, variables = self.command("migrate")
        command = [*self.confined("migrate", self.folder / "migrate"), TAILSLATE, *arguments]
        subprocess.run(command, env=environment({}) | variables, check=True)

    def confined(self, service, folder, readable=()):
        """A prefix that runs a command with a read-only root, and only its container's mounts.

        An `emptyDir` is in `folder`, and a claim is in the release's folder, each under its name.
        """
        pod = self.spec(service)
        [container] = pod["containers"]
        if not container["securityContext"]["readOnlyRootFilesystem"]:
            return []
        if not shutil.which("bwrap"):
            unavailable("bubblewrap is missing; on Debian: apt-get install bubblewrap")
        prefix = ["bwrap", "--dev", "/dev", "--bind", "/proc", "/proc"]
        for top in Path("/").iterdir():
            if top.name not in ("dev", "proc", "tmp"):
                prefix += ["--ro-bind-try", top, top]
        claims = {v["name"]: v.get("persistentVolumeClaim") for v in pod["volumes"]}
        for mount in container["volumeMounts"]:
            claim = claims[mount["name"]]
            source = self.folder / claim["claimName"] if claim else folder / mount["name"]
            source.mkdir(parents=True, exist_ok=True)
            prefix += [
                "--ro-bind" if mount.get("readOnly") else "--bind",
                source,
                mount["mountPath"],
            ]
        for path in (REPOSITORY, sys.prefix, *readable):  # These may be under /tmp.
            prefix += ["--ro-bind", path, path]
        prefix += ["--setenv", "HOME", "/home/tailslate", "--unsetenv", "XDG_CACHE_HOME"]
        return [*prefix, "--remount-ro", "/", "--chdir", "/", "--cap-drop", "ALL"]

    @contextmanager
    def start(self, service, triton=None):
        """Run the service's container as a process, until its start-up probe passes."""
        folder = self.folder / f"{service}-{secrets.token_hex(4)}"
        folder.mkdir()
        container = Container(self, service, folder, triton)
        try:
            container.start()
            yield container
        finally:
            container.kill()

    def write_status(self, service, status):
        """Give a pod the status that its kubelet would."""
        pod = eventually(lambda: self.pods(service))[0]
        self.request("PATCH", f"pods/{pod['metadata']['name']}/status", {"status": status})


class Container(Server):
    """As in the chart, but on loopback and free ports, and with a kubeconfig for its token."""

    def __init__(self, release, service, folder, triton):
        pod = release.spec(service)
        [self.spec] = pod["containers"]
        self.ports = {port["name"]: free_port() for port in self.spec["ports"]}
        local = {str(p["containerPort"]): self.ports[p["name"]] for p in self.spec["ports"]}
        local["0.0.0.0"] = "127.0.0.1"
        local[f"tailslate-triton.{release.namespace}.svc:8001"] = triton

        arguments, variables = release.command(service)
        parts = (argument.partition("=") for argument in arguments)
        arguments = [f"{flag}{sign}{local.get(value, value)}" for flag, sign, value in parts]
        readable = []
        if pod["automountServiceAccountToken"]:
            token = release.cluster.token(release.namespace, pod["serviceAccountName"])
            readable.append(release.cluster.folder)
            arguments.append(f"--kubeconfig={release.cluster.kubeconfig(token)}")
        self.folder, self._prefix = folder, release.confined(service, folder, readable)
        command = [*self._prefix, TAILSLATE, *arguments]
        super().__init__(folder, command, env=environment({}) | variables)

    def stop(self):
        if self._prefix:  # Bubblewrap passes no signal on.
            psutil.Process(self.process.pid).children()[0].terminate()
            self.process.wait(120)
        super().stop()

    def url(self, port):
        return f"http://127.0.0.1:{self.ports[port]}"

    def get(self, port, path):
        return httpx.get(self.url(port) + path, trust_env=False, timeout=60)

    def passes(self, probe):
        return self.get(*map(self.spec[probe]["httpGet"].get, ("port", "path"))).is_success

    def is_ready(self):
        try:
            return self.passes("startupProbe")
        except httpx.TransportError:
            return False
