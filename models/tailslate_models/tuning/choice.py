"""Chooses which of the measured configurations to serve."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from tailslate_models.model import Model, Precision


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
class Constraints:
    """What the user requires of a configuration. None means no constraint."""

    max_p99_ms: float | None = None
    min_throughput: float | None = None
    max_memory_mb: float | None = None

    def violated_by(self, measured: Measurement) -> dict[str, float]:
        """The measured value for each constraint that is not met, by the constraint's name."""
        values = measured.p99_ms, measured.items_per_s, measured.memory_mb
        return {
            name: value
            for (name, limit), value in zip(asdict(self).items(), values, strict=True)
            if limit is not None and (value > limit if name.startswith("max") else value < limit)
        }


def rank(measurements: Iterable[Measurement], constraints: Constraints) -> list[Measurement]:
    """Each configuration's fastest measurement that meets the constraints, the fastest first."""
    best: dict[tuple[Precision, int, int], Measurement] = {}
    for each in sorted(measurements, key=lambda each: (-each.items_per_s, each.p99_ms)):
        if not constraints.violated_by(each):
            best.setdefault(each.configuration, each)
    return list(best.values())


def untuned(
    measurements: Iterable[Measurement], constraints: Constraints, original: Model
) -> list[Measurement]:
    """The default configuration's fastest measurement, preferring one within the constraints."""
    default = [m for m in measurements if m.configuration == ("fp32", 1, original.max_batch_size)]
    return rank(default, constraints) or rank(default, Constraints())


def to_relax(measurements: Iterable[Measurement], constraints: Constraints) -> dict[str, float]:
    """When nothing fits: the fewest constraints to relax, each with a value that can be met.

    If relaxing any one of several constraints would be enough, all of those are named.
    """
    violations = [constraints.violated_by(each) for each in measurements]
    fewest = min(map(len, violations))
    nearest: dict[str, float] = {}
    for violated in (each for each in violations if len(each) == fewest):
        for name, value in violated.items():
            better = min if name.startswith("max") else max
            nearest[name] = better(value, nearest.get(name, value))
    return dict(sorted(nearest.items()))
