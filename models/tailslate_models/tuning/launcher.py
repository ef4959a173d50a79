"""Runs Model Analyzer, in its own environment, with two corrections to the version that we pin."""

# mypy: disable-error-code="import-not-found, import-untyped"

import contextlib
import re
import sys

import psutil
from model_analyzer.entrypoint import main
from model_analyzer.perf_analyzer.perf_config import PerfAnalyzerConfig
from model_analyzer.triton.server.server_local import TritonServerLocal

_original_key = PerfAnalyzerConfig.representation


def _checkpoint_key(config: PerfAnalyzerConfig) -> str:
    """Leave out the metrics port. It changes with each run, so no checkpoint would ever match."""
    return re.sub(r" --metrics-url=\S+", "", _original_key(config))


def _memory_mb(server: TritonServerLocal) -> tuple[float, float]:
    """Used and free memory. Counts child processes, since Python-backend models run in those."""
    used = 0
    if process := server._tritonserver_process:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                used += child.memory_full_info().pss
    return used // 1e6, psutil.virtual_memory().available // 1e6


if __name__ == "__main__":
    PerfAnalyzerConfig.representation = _checkpoint_key
    TritonServerLocal.cpu_stats = _memory_mb
    sys.exit(main())
