"""Describes models and replicas, for both `GET /v1/models` and `tailslate models list`."""

from collections.abc import Sequence

from tailslate_connector import Tls, TritonPool
from tailslate_models import CATALOG, ModelId
from tailslate_models.store.folder import ModelStore
from tailslate_services.schemas.models import (
    LoadedModel,
    ModelConversion,
    ModelHistory,
    ModelVersion,
    ReplicaState,
)


def history(store: ModelStore, name: str) -> ModelHistory:
    """A model's versions and conversions. Empty if there is no such model."""
    if record := store.record(name):
        return ModelHistory(
            versions=[
                ModelVersion(version=v.model.id.version, precision=v.model.precision, note=v.note)
                for v in record.versions
            ],
            conversions=[
                ModelConversion(precision=precision, passed=conversion.passed)
                for precision, conversion in record.current_conversions().items()
            ],
        )
    if entry := CATALOG.get(name):
        built_in = ModelVersion(version=entry.version, precision="fp32", note=entry.description)
        return ModelHistory(versions=[built_in])
    return ModelHistory()


class ReplicaWatch(TritonPool):
    """A Triton pool that also reports what its probes have found."""

    def __init__(self, addresses: Sequence[str], tls: Tls | None) -> None:
        super().__init__(addresses, tls=tls)

    async def states(self) -> list[ReplicaState]:
        await self._wait(self._all_probed, 0)
        return [
            ReplicaState(replica=name, problem=problem, models=_loaded(models))
            for name, problem, models in self._statuses()
        ]


def _loaded(states: dict[str, str]) -> list[LoadedModel]:
    return [
        LoadedModel(name=model.name, version=model.version, state=state.replace("READY", "ready"))
        for served_name, state in sorted(states.items())
        if (model := ModelId.parse(served_name)) and state != "unloaded"
    ]
