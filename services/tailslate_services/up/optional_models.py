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
        served.optional_reason = _LOADING

    def awaited(self) -> list[Model]:
        """Those that jobs wait for. If this fails, it tells them why, and gives none."""
        try:
            names = filter(is_optional, awaited_models(self._db))
            models = [self._library.fetch(name, self._report_download) for name in names]
        except (ModelError, *OUTAGES) as error:
            self._report(cause(error))
            return []
        self._served.optional_reason = _LOADING
        return models

    def _report_download(self, name: str, done: int, total: int) -> None:
        self._report(f"downloading the model {name}: {10 * (10 * done // total)}%")

    def _report(self, reason: str) -> None:
        if self._served.optional_reason != reason:
            self._served.optional_reason = reason
            log.info(reason)
