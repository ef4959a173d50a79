"""Fetches an optional model for the replicas of `tailslate up`, once a job waits for it."""

import structlog

from tailslate_models import Model, ModelError
from tailslate_models.builtin.catalog import is_optional
from tailslate_models.library import ModelLibrary
from tailslate_services.db.engine import OUTAGES, Database, cause
from tailslate_services.db.tasks.waits import awaited_models
from tailslate_services.runtime.replicas import ServedModels

log = structlog.get_logger()

_LOADING = "it is loaded when a job needs it"


class OptionalModels:
    def __init__(self, db: Database, library: ModelLibrary, served: ServedModels) -> None:
        self._db, self._library, self._served = db, library, served
        self._fetched: set[Model] = set()
        served.optional_reason = _LOADING

    def wanted(self) -> list[Model]:
        """Those that any job has waited for. If one cannot be fetched, its jobs are told why.

        Once one replica serves a model no job waits for it, but later replicas must load it too.
        """
        try:
            for name in filter(is_optional, awaited_models(self._db)):
                self._fetched.add(self._library.fetch(name, self._report_download))
            self._served.optional_reason = _LOADING
        except (ModelError, *OUTAGES) as error:
            self._report(cause(error))
        return list(self._fetched)

    def _report_download(self, name: str, done: int, total: int) -> None:
        self._report(f"downloading the model {name}: {10 * (10 * done // total)}%")

    def _report(self, reason: str) -> None:
        if self._served.optional_reason != reason:
            self._served.optional_reason = reason
            log.info(reason)
