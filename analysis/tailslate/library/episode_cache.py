"""Keeps each episode's own result, so that a new episode's arrival decodes none of the others."""

from pathlib import Path

from tailslate import Result
from tailslate.engine import artefacts
from tailslate.engine.registry import Pipelines
from tailslate.library.seasons import Analysis
from tailslate.seasons import series_in


class EpisodeCache:
    """A result is stored like an artefact, under the pipelines and options that gave it."""

    def __init__(self, cache_dir: Path, pipelines: Pipelines) -> None:
        self._store, self._pipelines = artefacts.ArtefactCache(cache_dir), pipelines
        self._options = {name: each.model_dump(mode="json") for name, each in pipelines.items()}

    def find(self, fingerprint: str) -> Analysis | None:
        result = artefacts.load(self._store, self._key(fingerprint))
        stored = artefacts.Artefacts(self._store, fingerprint, self._pipelines, pins={}).stored
        if result is None or series_in(self._pipelines) not in stored:
            return None
        return Result.model_validate_json(result), stored

    def put(self, result: Result) -> None:
        key = self._key(result.video.fingerprint)
        artefacts.save(self._store, key, result.model_dump_json().encode())

    def _key(self, fingerprint: str) -> str:
        return artefacts.key_of(fingerprint, "result", self._options)
