"""One namespace of the Kubernetes API, as JSON. The only module that imports the client."""

# mypy: allow-untyped-calls

import json
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, Self

import urllib3
import yaml
from kubernetes import client, config
from kubernetes.utils import parse_quantity

from tailslate_services.scaler.driver import DriverError

Json = dict[str, Any]

# Well below the lease's default 45 s, so that a request ends while its sender is still the leader.
TIMEOUT_S = 10.0
_OWN_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


class RefusedError(DriverError):
    """The API server answered with an HTTP error."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def quantity(text: str) -> float:
    return float(parse_quantity(text))


class KubernetesApi:
    """Reaches the cluster that `kubeconfig` names or, without one, the cluster that we run in."""

    def __init__(self, namespace: str | None, kubeconfig: Path | None = None) -> None:
        if not (namespace or kubeconfig) and _OWN_NAMESPACE.exists():
            namespace = _OWN_NAMESPACE.read_text().strip()
        self.namespace = namespace or "default"
        settings = client.Configuration(retries=0)
        try:
            if kubeconfig:
                config.load_kube_config(str(kubeconfig), None, settings, persist_config=False)
            else:
                config.load_incluster_config(settings)
        except (config.ConfigException, OSError, yaml.YAMLError) as error:
            where = kubeconfig or "not in a cluster, and no kubeconfig was given"
            raise DriverError(f"{where}: {' '.join(str(error).split())}") from None
        self._client = client.ApiClient(settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def call(
        self, method: str, group: str, resource: str, body: Json | None = None, **query: str
    ) -> Json:
        """A PATCH is a JSON merge patch.

        The client's typed models are not used: building them for a thousand pods takes seconds.
        """
        root = "/api/v1" if group == "v1" else f"/apis/{group}"
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        request = self._client.param_serialize(
            method,
            f"{root}/namespaces/{self.namespace}/{resource}",
            query_params=list(query.items()),
            header_params={"Accept": "application/json", "Content-Type": kind},
            body=body,
            auth_settings=["BearerToken"],
        )
        try:
            response = self._client.call_api(*request, _request_timeout=TIMEOUT_S)
            data = response.read()
            if response.status < HTTPStatus.MULTIPLE_CHOICES:
                return dict(json.loads(data))
        except (urllib3.exceptions.HTTPError, client.ApiException, ValueError) as error:
            raise DriverError(f"cannot reach Kubernetes: {' '.join(str(error).split())}") from None
        why = response.reason
        with suppress(ValueError, KeyError, TypeError):
            why = json.loads(data)["message"]
        raise RefusedError(f"Kubernetes refused {method} {resource}: {why}", response.status)
