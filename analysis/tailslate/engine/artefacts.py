"""Artefacts: the compact data that pipelines leave about a video, and that later jobs reuse."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from tailslate.atomic import replace_file, writing
from tailslate.engine.registry import Pipelines
from tailslate.engine.segments import Scan, seen_by
from tailslate.errors import PipelineError
from tailslate.video import Video
from tailslate_models import ModelId

_CHECKSUM_BYTES = sha256().digest_size


class ArtefactStore(Protocol):
    """Bytes by key. A key is names joined by slashes, and an object appears whole or not at all."""

    def find(self, key: str) -> bytes | None: ...

    def put(self, key: str, data: bytes) -> None: ...


class ArtefactCache:
    """The store of `analyze`: files in the cache folder, any of which may be deleted."""

    def __init__(self, cache_dir: Path) -> None:
        self._folder = cache_dir

    def find(self, key: str) -> bytes | None:
        with suppress(OSError):
            return (self._folder / key).read_bytes()
        return None

    def put(self, key: str, data: bytes) -> None:
        path = self._folder / key
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, data)


def folder_of(fingerprint: str) -> str:
    """The prefix of the keys of all a video's artefacts."""
    return f"artefacts/{fingerprint}"


def key_of(fingerprint: str, *maker: object) -> str:
    """`maker` is any JSON values that tell what made the artefact."""
    digest = sha256(json.dumps(maker, sort_keys=True).encode()).hexdigest()
    return f"{folder_of(fingerprint)}/{digest[:32]}"


def save(store: ArtefactStore, key: str, artefact: bytes) -> None:
    store.put(key, sha256(artefact).digest() + artefact)


def load(store: ArtefactStore, key: str) -> bytes | None:
    """A damaged artefact counts as missing, so it is made again."""
    stored = store.find(key) or b""
    artefact = stored[_CHECKSUM_BYTES:]
    return artefact if sha256(artefact).digest() == stored[:_CHECKSUM_BYTES] else None


class Artefacts:
    """The artefacts of one video's pipelines: those that are stored, and those yet to be made."""

    def __init__(
        self,
        store: ArtefactStore,
        fingerprint: str,
        pipelines: Pipelines,
        pins: Mapping[str, ModelId],
    ) -> None:
        self._store, self._pipelines = store, pipelines
        self.keys = {
            name: key_of(
                fingerprint,
                pipeline.artefact_name
                or f"{type(pipeline).__module__}.{type(pipeline).__qualname__}",
                version,
                # A model is not pinned until a scan needs it, and until then nothing is found.
                [pins[model].sha256 if model in pins else None for model in pipeline.uses],
            )
            for name, pipeline in pipelines.items()
            if (version := pipeline.artefact_version()) is not None
        }
        found = {name: load(store, key) for name, key in self.keys.items()}
        self.stored = {name: artefact for name, artefact in found.items() if artefact is not None}

    @property
    def still_looking(self) -> Pipelines:
        """The pipelines that need the video itself."""
        return {name: each for name, each in self._pipelines.items() if name not in self.stored}

    def complete(self, video: Video, scans: Sequence[Scan]) -> dict[str, bytes]:
        """Make and store those that are missing. Returns them all, by pipeline."""
        for name in sorted(self.keys.keys() - self.stored.keys()):
            pipeline = self._pipelines[name]
            artefact = pipeline.artefact(video, seen_by(name, pipeline, scans))
            if not isinstance(artefact, bytes) or len(artefact) > pipeline._max_artefact_bytes:
                limit = f"{pipeline._max_artefact_bytes >> 20} MiB"
                raise PipelineError(f"the artefact of {name} must be bytes, and at most {limit}")
            save(self._store, self.keys[name], artefact)
            self.stored[name] = artefact
        return dict(self.stored)
