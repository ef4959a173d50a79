"""Reports a worker that is meant to decode on a GPU and cannot. It would otherwise look healthy."""

import structlog
from prometheus_client import Gauge

from tailslate_models.tensorrt.gpu import nvdec_problem
from tailslate_services.settings.platform import TaskSettings

log = structlog.get_logger()

_MISSING = Gauge("tailslate_nvdec_missing", "Whether the worker uses DALI, and cannot reach NVDEC.")


def report_nvdec(settings: TaskSettings) -> str | None:
    """Returns the cause, if there is one."""
    problem = nvdec_problem() if settings.preprocess == "dali" else None
    _MISSING.set(problem is not None)
    if problem:
        log.warning("video is decoded on the CPU, and not by NVDEC", cause=problem)
    return problem
