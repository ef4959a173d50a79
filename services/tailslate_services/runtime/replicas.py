"""Which models Triton serves. Housekeeping refreshes this, so API requests need not ask Triton."""

import asyncio
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

from tailslate.engine.inference import pin_served
from tailslate_connector import ConnectorError, NoReplicaError, TritonPool
from tailslate_connector.discovery import ReplicaStatus
from tailslate_models import ModelId
from tailslate_models.builtin.catalog import is_optional
from tailslate_models.triton.config import FALLBACK_PARAMETER, PRECISION_PARAMETER
from tailslate_services.schemas.models import Execution, LoadedModel, ReplicaState
from tailslate_services.settings.models import InferenceSettings


class _ReplicaWatch(TritonPool):
    """A Triton pool that also reports what its probes have found."""

    async def states(self) -> list[ReplicaState]:
        await self._wait(self._all_probed, 0)
        return await asyncio.gather(*map(self._state, self._statuses()))

    async def _state(self, status: ReplicaStatus) -> ReplicaState:
        loaded = await asyncio.gather(
            *(
                self._loaded(status.name, model, state)
                for served_name, state in sorted(status.models.items())
                if (model := ModelId.parse(served_name)) and state != "unloaded"
                if not status.problem  # What it last said of its models may no longer be true.
            )
        )
        return ReplicaState(replica=status.name, problem=status.problem, models=loaded)

    async def _loaded(self, replica_name: str, model: ModelId, state: str) -> LoadedModel:
        execution = None
        for replica in self._replicas():
            if replica.name == replica_name and replica.serves(model.served_name):
                with suppress(ConnectorError):  # It has gone since its last probe.
                    execution = _execution(await replica.config(model.served_name))
        state = state.replace("READY", "ready")
        return LoadedModel(name=model.name, version=model.version, state=state, execution=execution)


def _execution(config: Mapping[str, Any]) -> Execution:
    parameters = {k: v.get("string_value", "") for k, v in config.get("parameters", {}).items()}
    kinds = {group.get("kind") for group in config.get("instance_group", ())}
    return Execution(
        runtime=config.get("backend") or config.get("platform", ""),
        device="gpu" if "KIND_GPU" in kinds else "cpu" if kinds else None,
        precision=parameters.get(PRECISION_PARAMETER),
        fallbacks=parameters.get(FALLBACK_PARAMETER, "").splitlines(),
    )


class ServedModels:
    def __init__(self, settings: InferenceSettings) -> None:
        self._pool = _ReplicaWatch(settings.triton, tls=settings.tls) if settings.triton else None
        self.uses_triton = self._pool is not None
        """If not, the workers fetch and run the models themselves."""
        self.unavailable_reason: Callable[[], str | None] = lambda: None
        """Set by `tailslate up`, and shown in place of a connection error while Triton is down."""
        self.unused_addresses: Callable[[], Collection[str]] = tuple
        """Set by `tailslate up`: the addresses it has reserved, but runs no replica on now."""
        self.optional_reason = "start it with --extra-models"
        """Why Triton lacks an optional model. `tailslate up`, which adds it itself, sets this."""
        self.ready: list[ModelId] = []
        """The versions that some replica served at the last `refresh`."""
        self._outage: str | None = "Triton has not answered yet"

    @property
    def problem(self) -> str | None:
        """Why Triton cannot be reached, if it is in use and cannot."""
        if not (self.uses_triton and self._outage):
            return None
        return self.unavailable_reason() or self._outage

    async def refresh(self) -> None:
        if self._pool and self.uses_triton:
            try:
                names, self._outage = await self._pool.models(), None
            except NoReplicaError as error:
                names, self._outage = set(), str(error)
            self.ready = list(filter(None, map(ModelId.parse, sorted(names))))

    def wait_reason(self, uses: Collection[str], pins: Mapping[str, str]) -> str | None:
        """Why a job that `uses` these models, at the versions in `pins`, must wait. Else None."""
        if not (uses and self.uses_triton):
            return None
        ready = {name for model in self.ready for name in (model.name, model.served_name)}
        missing = [wanted for name in uses if (wanted := pins.get(name, name)) not in ready]
        why = f"; {self.optional_reason}" if all(map(is_optional, missing)) else ""
        lacking = f"Triton does not serve {', '.join(missing)}{why}" if missing else None
        return self.problem or lacking

    async def pins(self, uses: Collection[str]) -> dict[str, str]:
        """The served name of each model's newest version, for a new job to stay on.

        Empty if any of them is unavailable now. A worker then pins the versions later.
        """
        if self._pool and self.uses_triton and not self.wait_reason(uses, {}):
            with suppress(ConnectorError):
                models = await pin_served(self._pool, uses)
                return {name: model.served_name for name, model in models.items()}
        return {}

    async def replicas(self) -> list[ReplicaState]:
        states = await self._pool.states() if self._pool and self.uses_triton else []
        return [state for state in states if state.replica not in self.unused_addresses()]

    async def aclose(self) -> None:
        if self._pool:
            await self._pool.aclose()
