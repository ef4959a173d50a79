"""Models' versions, and their state on each Triton replica, as the API reports them."""

from collections.abc import Sequence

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


class LoadedModel(Document):
    name: str
    version: int
    state: str
    """`ready`, or Triton's reason why it is not."""


class ReplicaState(Document):
    replica: str
    problem: str | None
    """Why the replica cannot be reached. Null if it can."""
    models: list[LoadedModel]
