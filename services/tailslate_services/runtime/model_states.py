"""What is known of each model, for `GET /v1/models` and `tailslate models list` alike."""

import asyncio
from collections.abc import Iterable, Sequence

from tailslate_connector import Tls
from tailslate_connector.address import Address
from tailslate_connector.discovery import Discovery
from tailslate_models import CATALOG, ModelId
from tailslate_models.store.folder import ModelStore
from tailslate_services.schemas.jobs import Document

_POLL_S = 0.05


class ModelVersion(Document):
    version: int
    precision: str
    note: str


class ModelConversion(Document):
    precision: str
    passed: bool | None
    """Its check against the original. Null if it has not been checked."""


class ModelHistory(Document):
    versions: Sequence[ModelVersion] = ()
    """Those in this machine's model store, or else the catalog's. The last is current."""
    conversions: Sequence[ModelConversion] = ()


class LoadedModel(Document):
    name: str
    version: int
    state: str
    """`ready`, or Triton's word on why it is not."""


class ReplicaState(Document):
    replica: str
    problem: str | None
    models: list[LoadedModel]


def history(store: ModelStore, name: str) -> ModelHistory:
    if record := store.record(name):
        return ModelHistory(
            versions=[
                ModelVersion(version=v.model.id.version, precision=v.model.precision, note=v.note)
                for v in record.versions
            ],
            conversions=[
                ModelConversion(precision=precision, passed=conversion.passed)
                for precision, conversion in record.candidates().items()
            ],
        )
    if entry := CATALOG.get(name):
        built_in = ModelVersion(version=entry.version, precision="fp32", note=entry.description)
        return ModelHistory(versions=[built_in])
    return ModelHistory()


class ReplicaWatch:
    """Probes every replica behind these addresses, from the first `states` until `aclose`."""

    def __init__(self, addresses: Iterable[str], tls: Tls | None) -> None:
        self._addresses, self._tls = list(map(Address.parse, addresses)), tls
        self._watched: dict[Address, Discovery] = {}

    async def states(self) -> list[ReplicaState]:
        self._watched = self._watched or {a: Discovery(a, self._tls) for a in self._addresses}
        states = []
        for address, found in self._watched.items():
            while not found.settled:  # noqa: ASYNC110 - a probe has its own time limit.
                await asyncio.sleep(_POLL_S)
            if found.problem:
                states.append(ReplicaState(replica=str(address), problem=found.problem, models=[]))
            states += [
                ReplicaState(replica=each.name, problem=each.problem, models=_loaded(each.states))
                for each in found.replicas
            ]
        return states

    async def aclose(self) -> None:
        await asyncio.gather(*(found.aclose() for found in self._watched.values()))


def _loaded(states: dict[str, str]) -> list[LoadedModel]:
    return [
        LoadedModel(name=model.name, version=model.version, state=state.replace("READY", "ready"))
        for served_name, state in sorted(states.items())
        if (model := ModelId.parse(served_name)) and state != "unloaded"
    ]
