"""The API's view of which models Triton serves, kept fresh so that no request waits for it."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress

from tailslate.engine.inference import pin_served
from tailslate_connector import ConnectorError, NoReplicaError, TritonPool
from tailslate_models import ModelId
from tailslate_services.runtime.model_states import ReplicaState, ReplicaWatch
from tailslate_services.settings.models import InferenceSettings


class ServedModels:
    def __init__(self, settings: InferenceSettings) -> None:
        self._pool = TritonPool(settings.triton, tls=settings.tls) if settings.triton else None
        self.uses_triton = self._pool is not None
        """If not, the workers fetch and run the models themselves."""
        self.excuse: str | None = None
        """Why Triton is away, where whoever starts it knows better than a refused connection."""
        self.vacant: Callable[[], Collection[str]] = tuple
        """The addresses at which whoever starts Triton has no replica now."""
        self._watch = ReplicaWatch(settings.triton, settings.tls)
        self.ready: list[ModelId] = []
        self._outage: str | None = "Triton has not answered yet"

    @property
    def problem(self) -> str | None:
        return (self.excuse or self._outage) if self.uses_triton and self._outage else None

    async def refresh(self) -> None:
        if self._pool and self.uses_triton:
            try:
                names, self._outage = await self._pool.models(), None
            except NoReplicaError as error:
                names, self._outage = set(), str(error)
            self.ready = list(filter(None, map(ModelId.parse, sorted(names))))

    def obstacle(self, uses: Collection[str], pins: Mapping[str, str]) -> str | None:
        """Why a job that uses these models must wait, if it must."""
        if not (uses and self.uses_triton):
            return None
        ready = {name for model in self.ready for name in (model.name, model.served_name)}
        missing = [wanted for name in uses if (wanted := pins.get(name, name)) not in ready]
        return self.problem or (f"Triton does not serve {', '.join(missing)}" if missing else None)

    async def pins(self, uses: Collection[str]) -> dict[str, str]:
        """The newest versions, or nothing if one is not to be had now. A worker then pins them."""
        if self._pool and self.uses_triton and not self.obstacle(uses, {}):
            with suppress(ConnectorError):
                models = await pin_served(self._pool, uses)
                return {name: model.served_name for name, model in models.items()}
        return {}

    async def replicas(self) -> list[ReplicaState]:
        states = await self._watch.states() if self.uses_triton else []
        return [state for state in states if state.replica not in self.vacant()]

    async def aclose(self) -> None:
        await self._watch.aclose()
        if self._pool:
            await self._pool.aclose()
