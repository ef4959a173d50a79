"""Which of the measured configurations to serve."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

from tailslate_models.model import Precision


@dataclass(frozen=True)
class Measurement:
    """One configuration at one concurrency."""

    precision: Precision
    instances: int
    max_batch_size: int
    concurrency: int
    items_per_s: float
    p99_ms: float
    memory_mb: float

    @property
    def configuration(self) -> tuple[Precision, int, int]:
        return self.precision, self.instances, self.max_batch_size


@dataclass(frozen=True)
class Limits:
    max_p99_ms: float | None = None
    min_throughput: float | None = None
    max_memory_mb: float | None = None

    def broken_by(self, measured: Measurement) -> set[str]:
        return {
            field.name
            for field in fields(self)
            if (limit := getattr(self, field.name)) is not None
            and _badness(field.name, _value(field.name, measured)) > _badness(field.name, limit)
        }


def rank(measurements: Iterable[Measurement], limits: Limits) -> list[Measurement]:
    """Each configuration's fastest measurement within the limits, the fastest first."""
    best: dict[tuple[Precision, int, int], Measurement] = {}
    for each in sorted(measurements, key=lambda each: (-each.items_per_s, each.p99_ms)):
        if not limits.broken_by(each):
            best.setdefault(each.configuration, each)
    return list(best.values())


def binding(measurements: Sequence[Measurement], limits: Limits) -> dict[str, float]:
    """When nothing fits: the fewest limits that must give, each with the value that would do.

    Where any one of several would be enough, all of those are named.
    """
    fewest = min(len(limits.broken_by(each)) for each in measurements)
    values: dict[str, list[float]] = {}
    for each in measurements:
        if len(broken := limits.broken_by(each)) == fewest:
            for name in broken:
                values.setdefault(name, []).append(_value(name, each))
    return {name: min(values[name], key=lambda v: _badness(name, v)) for name in sorted(values)}


def _value(limit: str, measured: Measurement) -> float:
    return {
        "max_p99_ms": measured.p99_ms,
        "min_throughput": measured.items_per_s,
        "max_memory_mb": measured.memory_mb,
    }[limit]


def _badness(limit: str, value: float) -> float:
    return value if limit.startswith("max") else -value
