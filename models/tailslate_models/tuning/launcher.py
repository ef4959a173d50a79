"""Runs Model Analyzer, in its own environment, with one correction.

It counts the memory of the tritonserver process alone. Models in the Python backend live in that
process's children, and we start it under a supervisor, so here the whole tree counts.
"""

# mypy: disable-error-code="import-not-found, import-untyped"

import contextlib
import sys

import psutil
from model_analyzer.entrypoint import main
from model_analyzer.triton.server.server_local import TritonServerLocal


def _memory_mb(server: TritonServerLocal) -> tuple[float, float]:
    used = 0
    if process := server._tritonserver_process:
        with contextlib.suppress(psutil.Error):
            for child in psutil.Process(process.pid).children(recursive=True):
                used += child.memory_full_info().pss
    return used // 1e6, psutil.virtual_memory().available // 1e6


if __name__ == "__main__":
    TritonServerLocal.cpu_stats = _memory_mb
    sys.exit(main())
