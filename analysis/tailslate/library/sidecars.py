"""An export beside each video, with a record of it in the hidden folder `.tailslate` there.

The record is what makes a sidecar ours. It cannot be inside, since an EDL has no comments.
"""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue, ValidationError

from tailslate import Result
from tailslate.engine.registry import Pipelines
from tailslate.exports import Export
from tailslate.library.atomic import OutputError, check_writable, replace, writing
from tailslate.library.document import document
from tailslate.library.folders import is_video
from tailslate.media.probe import fingerprint_of
from tailslate.media.source import FileSource


class NotOursError(Exception):
    """Someone else wrote the sidecar, or has edited it."""


class _Record(BaseModel):
    version: Literal[1]
    fingerprint: str
    pipelines: dict[str, dict[str, JsonValue]]
    """With the options that differ from the defaults, so that a new option redoes nothing."""
    sha256: str
    replaces: str | None
    """The hash of the sidecar before. A record is written first, so that one may still be there."""


class Sidecars:
    def __init__(self, export: Export, pipelines: Pipelines) -> None:
        self._export = export
        self._pipelines = {
            name: pipeline.model_dump(mode="json", exclude_defaults=True)
            for name, pipeline in pipelines.items()
        }
        self._videos_by_stem = cache(_videos_by_stem)

    def needs(self, video: str) -> bool:
        """Whether the video has yet to be analysed. Raises if its sidecar could not be written."""
        path = Path(video)
        with FileSource(path) as source:
            sidecar = self._sidecar(path)
            with writing(sidecar):
                record, found = _ours(sidecar)
                namesakes = self._videos_by_stem(path.parent)[path.stem] - {path.name}
            if namesakes:  # A player would skip in one cut of the film by the times of another.
                raise OutputError(f"{min(namesakes)} would share {sidecar.name}; rename one video")
            current = record and record.sha256 == found and record.pipelines == self._pipelines
            if record and current and record.fingerprint == fingerprint_of(source):
                return False
        check_writable(sidecar)
        with writing(records := _record_of(sidecar).parent):
            records.mkdir(exist_ok=True)
        check_writable(_record_of(sidecar))
        return True

    def put(self, video: str, result: Result) -> None:
        path = Path(video)
        sidecar = self._sidecar(path)
        content = document(self._export, result, path.name, video).encode(errors="replace")
        with writing(sidecar):
            _, found = _ours(sidecar)  # Again: one may have appeared during the analysis.
        record = _Record(
            version=1,
            fingerprint=result.video.fingerprint,
            pipelines=self._pipelines,
            sha256=sha256(content).hexdigest(),
            replaces=found,
        )
        replace(_record_of(sidecar), record.model_dump_json().encode() + b"\n")
        replace(sidecar, content)

    def finish(self) -> None:
        pass

    def _sidecar(self, video: Path) -> Path:
        return video.with_name(video.stem + self._export.suffix)


def _ours(sidecar: Path) -> tuple[_Record | None, str | None]:
    """The sidecar's record and its hash, or neither if there is no sidecar."""
    if not (sidecar.exists() or sidecar.is_symlink()):
        return None, None
    if sidecar.is_file() and not sidecar.is_symlink():
        with suppress(FileNotFoundError, ValidationError):
            record = _Record.model_validate_json(_record_of(sidecar).read_bytes())
            found = sha256(sidecar.read_bytes()).hexdigest()
            if found in (record.sha256, record.replaces):
                return record, found
    raise NotOursError(f"{sidecar} is kept: Tailslate did not write it, or it has been edited")


def _record_of(sidecar: Path) -> Path:
    # The sidecar's very name, which may already be as long as a name can be.
    return sidecar.parent / ".tailslate" / sidecar.name


def _videos_by_stem(folder: Path) -> defaultdict[str, set[str]]:
    videos = defaultdict(set)
    for path in folder.iterdir():
        if is_video(path.name):
            videos[path.stem].add(path.name)
    return videos
