"""The input of a task (`Assignment`), and the ways that an attempt at it can end (`Outcome`).

Probes, segments and scans pass through as JSON text, since only the worker's runner parses them.
"""

from dataclasses import dataclass
from typing import Literal

from tailslate.result import Result, VideoSummary, Work
from tailslate_services.schemas.jobs import Options

TaskKind = Literal["probe", "scan", "plan"]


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


@dataclass(frozen=True)
class PlannedSegment:
    segment: str
    video_s: float
    uses_models: bool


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
class Concluded:
    result: Result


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


Outcome = Probed | Planned | Scanned | Concluded | Blocked | Interrupted | Failed
