"""Models' versions, and their state on each Triton replica, as the API reports them."""

from collections.abc import Sequence
from typing import Literal

from tailslate_services.schemas.jobs import Document


class ModelVersion(Document):
    version: int
    precision: str
    note: str


class ModelConversion(Document):
    precision: str
    passed: bool | None
    """Whether it passed its check against the original. Null if it has not been checked."""


class ModelHistory(Document):
    versions: Sequence[ModelVersion] = ()
    """The versions in this machine's model store, or else the built-in one. The last is current."""
    conversions: Sequence[ModelConversion] = ()


class Execution(Document):
    """What really runs a model on a replica."""

    runtime: str
    """`tensorrt`, `onnxruntime`, `fil`, `python` or `ensemble`."""
    device: Literal["gpu", "cpu"] | None
    """Null for an ensemble, whose steps each have their own."""
    precision: str | None
    """It may be lower than its version's. Null unless it is a graph that Tailslate configured."""
    fallbacks: list[str]
    """Why each faster way of running it was passed over."""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.device, self.runtime, self.precision]))


class LoadedModel(Document):
    name: str
    version: int
    state: str
    """`ready`, or Triton's reason why it is not."""
    execution: Execution | None = None
    """Null unless it is ready."""


class ReplicaState(Document):
    replica: str
    problem: str | None
    """Why the replica cannot be reached. Null if it can."""
    models: list[LoadedModel]
