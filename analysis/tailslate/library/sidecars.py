"""Sidecars: an export written beside each video, where a media player looks for it.

Each has a record in the hidden folder `.tailslate` beside it, which shows that Tailslate wrote it
and from what. The record is a separate file because some formats, such as EDL, allow no comments.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import combinations
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue, ValidationError

from tailslate import Result
from tailslate.atomic import OutputError, check_writable, replace_file, writing
from tailslate.engine.registry import Pipelines
from tailslate.exports import EXPORTS
from tailslate.library.document import render_export
from tailslate.library.folders import fingerprint_at, is_folder, is_manifest, videos_among
from tailslate.media.http import redact
from tailslate.media.opening import is_url
from tailslate.video import MIN_LINES


class _ForeignSidecarError(Exception):
    """Someone else wrote the sidecar or has edited it, or it is in another format."""


class _Record(BaseModel):
    version: Literal[1]
    fingerprint: str
    pipelines: dict[str, dict[str, JsonValue]]
    """Only options that differ from the defaults, so a release that adds one outdates nothing."""
    sha256: str
    replaces: str | None
    """The previous sidecar's hash. The record is written first, so a crash can leave that one."""
    format: str | None = None
    """The first release left this out. Its only EDL was Kodi's."""
    season: str | None = None
    """A hash of the episodes that `series` compared."""


def wants_sidecars(
    sources: Sequence[str], formats: Sequence[str], *, to_file: bool, asked: bool
) -> bool:
    """Whether to write sidecars: the user asked for them, or named a folder or several formats."""
    possible = not to_file and "table" not in formats
    if len(formats) > 1 and not possible:
        raise OutputError("several formats are written as sidecars, so not table, and no --output")
    if not (asked or len(formats) > 1 or (possible and any(map(is_folder, sources)))):
        return False
    if not possible:
        raise OutputError("--sidecars needs a --format other than table, and no --output")
    if url := next(filter(is_url, sources), None):
        raise OutputError(f"{redact(url)}: a URL can have no sidecar")
    for one, other in combinations(formats, 2):
        if (suffix := EXPORTS[one].suffix) == EXPORTS[other].suffix:
            raise OutputError(f"{one} and {other} are both written to a {suffix} file; choose one")
    return True


class Sidecars:
    def __init__(
        self,
        formats: Sequence[str],
        pipelines: Pipelines,
        notify: Callable[[str], None],
        min_lines: int = MIN_LINES,
    ) -> None:
        self._formats, self._notify, self._min_lines = formats, notify, min_lines
        self._pipelines = {
            name: pipeline.model_dump(mode="json", exclude_defaults=True)
            for name, pipeline in pipelines.items()
        }
        self._videos_by_stem = cache(_videos_by_stem)

    def update(
        self,
        video: str,
        analyze: Callable[[str], Result],
        season_of: Callable[[str], str | None] = lambda video: None,
    ) -> str | None:
        """Write those of the video's sidecars that are outdated. Returns None if that took a new
        analysis, and otherwise what happened."""
        records = self._current_records(video, self._notify)
        season = season_of(video)
        outdated = [name for name, each in records.items() if not each or each.season != season]
        if not outdated:
            return "already done" if records else "left alone"
        for name in outdated:
            _check_writable(_sidecar(video, name))
        result, changes = analyze(video), []
        for name in outdated:
            try:
                changes.append(self._write(video, name, result, season_of(video)))
            except _ForeignSidecarError as notice:
                self._notify(str(notice))
        if not changes:
            return "left alone"
        if not all(records.values()):
            return None
        return "updated from its season" if any(changes) else "already done"

    def needs_analysis(self, video: str) -> bool:
        """Whether a sidecar is missing, or outdated by more than a change in its season."""
        return not all(self._current_records(video, lambda notice: None).values())

    def _current_records(
        self, video: str, notify: Callable[[str], None]
    ) -> dict[str, _Record | None]:
        """For each format whose sidecar we may write, its record if that is still true."""
        path, fingerprint = Path(video), fingerprint_at(video, self._min_lines)
        records: dict[str, _Record | None] = {}
        for name in self._formats:
            sidecar = _sidecar(video, name)
            try:
                with writing(sidecar):
                    record, digest = _read_record(sidecar, name)
                    same_stem = self._videos_by_stem(path.parent)[path.stem] - {path.name}
            except _ForeignSidecarError as notice:
                notify(str(notice))
                continue
            if not is_manifest(path.name):  # A file keeps its sidecar when it is packaged too.
                same_stem = {other for other in same_stem if not is_manifest(other)}
            if same_stem:  # A player would apply one video's times to the other.
                raise OutputError(f"{min(same_stem)} would share {sidecar.name}; rename one video")
            made_from = record and (record.sha256, record.pipelines, record.fingerprint)
            records[name] = record if made_from == (digest, self._pipelines, fingerprint) else None
        return records

    def _write(self, video: str, name: str, result: Result, season: str | None) -> bool:
        """Returns whether the sidecar changed."""
        sidecar = _sidecar(video, name)
        document = render_export(EXPORTS[name], result, Path(video).name, video)
        content = document.encode(errors="replace")
        with writing(sidecar):
            _, digest = _read_record(sidecar, name)  # One may have appeared during the analysis.
        record = _Record(
            version=1,
            fingerprint=result.video.fingerprint,
            pipelines=self._pipelines,
            sha256=sha256(content).hexdigest(),
            replaces=digest,
            format=name,
            season=season,
        )
        replace_file(_record_path(sidecar), record.model_dump_json().encode() + b"\n")
        if changed := record.sha256 != digest:  # A media server would rescan a touched file.
            replace_file(sidecar, content)
        return changed


def _sidecar(video: str, format: str) -> Path:
    return Path(video).with_name(Path(video).stem + EXPORTS[format].suffix)


def _check_writable(sidecar: Path) -> None:
    check_writable(sidecar)
    with writing(records := _record_path(sidecar).parent):
        records.mkdir(exist_ok=True)
    check_writable(_record_path(sidecar))


def _read_record(sidecar: Path, format: str) -> tuple[_Record | None, str | None]:
    """The sidecar's record and hash, or None twice if it is absent. Raises if it must be kept."""
    if not (sidecar.exists() or sidecar.is_symlink()):
        return None, None
    if sidecar.is_file() and not sidecar.is_symlink():
        with suppress(FileNotFoundError, ValidationError):
            record = _Record.model_validate_json(_record_path(sidecar).read_bytes())
            digest = sha256(sidecar.read_bytes()).hexdigest()
            if digest in (record.sha256, record.replaces):
                written_as = record.format or ("edl" if sidecar.suffix == ".edl" else format)
                if written_as == format:
                    return record, digest
                raise _ForeignSidecarError(
                    f"{sidecar} is kept: its format is {written_as}; delete it to get {format}"
                )
    raise _ForeignSidecarError(
        f"{sidecar} is kept: Tailslate did not write it, or it has been edited"
    )


def _record_path(sidecar: Path) -> Path:
    # No suffix is added, since the sidecar's name may already be the longest allowed.
    return sidecar.parent / ".tailslate" / sidecar.name


def _videos_by_stem(folder: Path) -> defaultdict[str, set[str]]:
    videos = defaultdict(set)
    for path in map(Path, videos_among(map(str, folder.iterdir()))):
        videos[path.stem].add(path.name)
    return videos
