"""A worker's Prometheus metrics."""

from prometheus_client import Counter, Histogram

from tailslate_services.schemas.tasks import Outcome, Probed, Scanned, TaskKind

_ATTEMPTS = Histogram(
    "tailslate_attempt_seconds",
    "Attempts at tasks, by how they ended.",
    ["kind", "outcome"],
    buckets=(0.05, 0.2, 1, 2.5, 5, 10, 30, 60, 300),
)
_WORK = Counter("tailslate_work_seconds", "Time in finished tasks, by activity.", ["activity"])
_BYTES = Counter("tailslate_read_bytes", "Bytes of video read by finished tasks.")


def record(kind: TaskKind, outcome: Outcome, seconds: float) -> None:
    _ATTEMPTS.labels(kind, type(outcome).__name__.lower()).observe(seconds)
    if isinstance(outcome, Probed | Scanned):
        _WORK.labels("read").inc(outcome.work.read_s)
        _WORK.labels("decode").inc(outcome.work.decode_s)
        _WORK.labels("inference_wait").inc(outcome.work.inference_wait_s)
        _BYTES.inc(outcome.work.bytes_read)
