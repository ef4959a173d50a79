"""The input of a task (`Assignment`), and the ways that an attempt at it can end (`Outcome`).

Probes, segments and scans pass through as JSON text, since only the worker's runner parses them.
"""

from dataclasses import dataclass, field
from typing import Literal

from tailslate.result import Result, VideoSummary, Work
from tailslate.seasons import Part
from tailslate_services.schemas.jobs import Options

TaskKind = Literal["probe", "scan", "plan"]

SERIES = "series"
"""The pipeline whose jobs are compared with each other."""
INDEX = "index"
"""The pipeline whose artefact makes a job's picture searchable."""


@dataclass(frozen=True)
class Episode:
    job_id: str
    name: str
    fingerprint: str
    number: float | None
    artefact_key: str


@dataclass(frozen=True)
class Assignment:
    job_id: str
    kind: TaskKind
    source: str
    pipelines: Options
    uses_models: bool
    pins: dict[str, str]
    segment: str | None
    probe: str | None
    scans: list[str]
    name: str = ""
    season: list[Episode] = field(default_factory=list)
    """For a plan task, the other episodes of the job's season."""


@dataclass(frozen=True)
class PlannedSegment:
    segment: str
    video_s: float
    uses_models: bool
    models: list[str] = field(default_factory=list)
    """Those that the job needs by then. An optional one was not counted when it was submitted."""


@dataclass(frozen=True)
class Planned:
    segments: list[PlannedSegment]


@dataclass(frozen=True)
class Probed:
    output: str
    video: VideoSummary
    work: Work
    plan: Planned


@dataclass(frozen=True)
class Scanned:
    output: str
    round: int
    start_s: float
    end_s: float
    pipelines: list[str]
    share: float
    work: Work


@dataclass(frozen=True)
class Comparison:
    """What `series` found when an episode was compared with the others of its season."""

    series: str
    own: Episode
    others: list[Episode]
    parts: dict[str, list[Part]]
    """By the videos' fingerprints."""


@dataclass(frozen=True)
class Concluded:
    result: Result
    comparison: Comparison | None = None
    embeddings: bytes = b""
    """The artefact of `index`, if the job ran it."""


@dataclass(frozen=True)
class Blocked:
    """The models cannot be reached. This does not count towards `max_attempts`."""

    reason: str


@dataclass(frozen=True)
class Interrupted:
    """The worker is stopping, and hands the task back. It does not count towards `max_attempts`."""


@dataclass(frozen=True)
class Failed:
    code: str
    message: str
    permanent: bool = False
    in_storage: bool = False
    """Whether the platform's own storage failed, wherever the job's video is."""


Outcome = Probed | Planned | Scanned | Concluded | Blocked | Interrupted | Failed
