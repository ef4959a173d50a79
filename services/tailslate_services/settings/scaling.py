"""Settings of the scaler."""

from typing import Annotated, Self

from pydantic import Field, FilePath, model_validator

from tailslate_services.schemas.policy import Size
from tailslate_services.schemas.prices import Prices
from tailslate_services.schemas.resources import Cpu, Memory
from tailslate_services.settings.group import Flag, Settings

KubernetesName = Annotated[str, Field(pattern=r"^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$")]


class PriceSettings(Settings):
    cpu_node_price: float | None = Field(None, ge=0, le=1e9)
    """The hourly price of a CPU node."""
    gpu_node_price: float | None = Field(None, ge=0, le=1e9)
    """The hourly price of a GPU node that runs one Triton replica."""
    workers_per_node: int = Field(1, ge=1, le=100_000)
    """How many workers a CPU node runs."""

    @property
    def prices(self) -> Prices | None:
        if self.cpu_node_price is None or self.gpu_node_price is None:
            return None
        return Prices(self.cpu_node_price, self.gpu_node_price, self.workers_per_node)


class SizeSettings(Settings):
    """The defaults of the pools' policies, which `PUT /v1/pools/{name}` overrides."""

    min_workers: Size = 1
    """The fewest workers. With 0, they stop when idle and wake for a job."""
    max_workers: Size | None = None
    """The most workers. Default: 16, or under `up` what the machine can run."""
    min_replicas: Size = 1
    """The fewest Triton replicas. With 0, they stop when idle and wake for a job with a model."""
    max_replicas: Size | None = None
    """The most Triton replicas. Default: 4, or under `up` what the machine can run."""

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        for pool, minimum, maximum in (
            ("workers", self.min_workers, self.max_workers),
            ("replicas", self.min_replicas, self.max_replicas),
        ):
            if maximum is not None and minimum > maximum:
                raise ValueError(f"min_{pool} {minimum} is above max_{pool} {maximum}")
        return self

    def worker_range(self, default_maximum: int) -> tuple[int, int]:
        return _range(self.min_workers, self.max_workers, default_maximum)

    def replica_range(self, default_maximum: int) -> tuple[int, int]:
        return _range(self.min_replicas, self.max_replicas, default_maximum)


class KubernetesSettings(Settings):
    namespace: KubernetesName | None = None
    """The pools' namespace. Default: the scaler's own, or `default` with --kubeconfig."""
    workers_deployment: KubernetesName = "tailslate-workers"
    """The Deployment of the workers."""
    triton_deployment: KubernetesName = "tailslate-triton"
    """The Deployment of Triton."""
    lease: KubernetesName = "tailslate-scaler"
    """The name of the lease, in the database, by which scalers elect a leader."""
    kubeconfig: FilePath | None = None
    """Connect with this kubeconfig file. Default: the cluster that the scaler runs in."""
    max_cpu: Cpu = 16
    """The most cores that an operator may give one worker or replica."""
    max_memory: Annotated[Memory | None, Flag(metavar="SIZE")] = None
    """The most memory for one worker or replica, even after it runs out. Default: 32Gi."""


def _range(minimum: int, maximum: int | None, default_maximum: int) -> tuple[int, int]:
    """A pool's minimum and maximum. An unset maximum is never below the minimum."""
    return minimum, max(minimum, default_maximum) if maximum is None else maximum
