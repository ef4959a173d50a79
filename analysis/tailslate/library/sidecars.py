"""Sidecars: an export written beside each video, where a media player looks for it.

Each has a record in the hidden folder `.tailslate` beside it, which shows that Tailslate wrote it
and from what. The record is a separate file because some formats, such as EDL, allow no comments.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue, ValidationError

from tailslate import Result
from tailslate.engine.registry import Pipelines
from tailslate.exports import Export
from tailslate.atomic import OutputError, check_writable, replace_file, writing
from tailslate.library.document import render_export
from tailslate.library.folders import is_folder, is_video
from tailslate.media.http import redact
from tailslate.media.opening import is_url
from tailslate.media.probe import fingerprint_of
from tailslate.media.source import FileSource


class _ForeignSidecarError(Exception):
    """Someone else wrote the sidecar, or has edited it."""


class _Record(BaseModel):
    version: Literal[1]
    fingerprint: str
    pipelines: dict[str, dict[str, JsonValue]]
    """Only options that differ from the defaults, so a release that adds one outdates nothing."""
    sha256: str
    replaces: str | None
    """The previous sidecar's hash. The record is written first, so a crash can leave that one."""


def sidecar_export(sources: Sequence[str], export: Export | None, asked: bool) -> Export | None:
    """The export to write as sidecars, if the user asked for them or named a folder."""
    if not (asked or (export and any(map(is_folder, sources)))):
        return None
    if not export:
        raise OutputError("--sidecars needs a --format other than table, and no --output")
    if url := next(filter(is_url, sources), None):
        raise OutputError(f"{redact(url)}: a URL can have no sidecar")
    return export


class Sidecars:
    def __init__(self, export: Export, pipelines: Pipelines, notify: Callable[[str], None]) -> None:
        self._export, self._notify = export, notify
        self._pipelines = {
            name: pipeline.model_dump(mode="json", exclude_defaults=True)
            for name, pipeline in pipelines.items()
        }
        self._videos_by_stem = cache(_videos_by_stem)

    def update(self, video: str, analyze: Callable[[str], Result]) -> str | None:
        """Analyse the video and write its sidecar, or else return why the video was skipped."""
        try:
            if not self._is_outdated(video):
                return "already done"
            self._write(video, analyze(video))
        except _ForeignSidecarError as notice:
            self._notify(str(notice))
            return "left alone"
        return None

    def _is_outdated(self, video: str) -> bool:
        """Whether the sidecar is missing or stale. Raises if a new one could not be written."""
        path = Path(video)
        with FileSource(path) as source:
            sidecar = self._sidecar(path)
            with writing(sidecar):
                record, digest = _read_record(sidecar)
                same_stem = self._videos_by_stem(path.parent)[path.stem] - {path.name}
            if same_stem:  # A player would apply one video's times to the other.
                raise OutputError(f"{min(same_stem)} would share {sidecar.name}; rename one video")
            current = record and record.sha256 == digest and record.pipelines == self._pipelines
            if record and current and record.fingerprint == fingerprint_of(source):
                return False
        check_writable(sidecar)
        with writing(records := _record_path(sidecar).parent):
            records.mkdir(exist_ok=True)
        check_writable(_record_path(sidecar))
        return True

    def _write(self, video: str, result: Result) -> None:
        path = Path(video)
        sidecar = self._sidecar(path)
        content = render_export(self._export, result, path.name, video).encode(errors="replace")
        with writing(sidecar):
            _, digest = _read_record(sidecar)  # One may have appeared during the analysis.
        record = _Record(
            version=1,
            fingerprint=result.video.fingerprint,
            pipelines=self._pipelines,
            sha256=sha256(content).hexdigest(),
            replaces=digest,
        )
        replace_file(_record_path(sidecar), record.model_dump_json().encode() + b"\n")
        replace_file(sidecar, content)

    def _sidecar(self, video: Path) -> Path:
        return video.with_name(video.stem + self._export.suffix)


def _read_record(sidecar: Path) -> tuple[_Record | None, str | None]:
    """The sidecar's record and hash, or None twice if it is absent. Raises if it is not ours."""
    if not (sidecar.exists() or sidecar.is_symlink()):
        return None, None
    if sidecar.is_file() and not sidecar.is_symlink():
        with suppress(FileNotFoundError, ValidationError):
            record = _Record.model_validate_json(_record_path(sidecar).read_bytes())
            digest = sha256(sidecar.read_bytes()).hexdigest()
            if digest in (record.sha256, record.replaces):
                return record, digest
    raise _ForeignSidecarError(
        f"{sidecar} is kept: Tailslate did not write it, or it has been edited"
    )


def _record_path(sidecar: Path) -> Path:
    # No suffix is added, since the sidecar's name may already be the longest allowed.
    return sidecar.parent / ".tailslate" / sidecar.name


def _videos_by_stem(folder: Path) -> defaultdict[str, set[str]]:
    videos = defaultdict(set)
    for path in folder.iterdir():
        if is_video(path.name):
            videos[path.stem].add(path.name)
    return videos
