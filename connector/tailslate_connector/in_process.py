"""The back end that runs models with ONNX Runtime, in this process."""

from __future__ import annotations

import asyncio
import ctypes
import os
import platform
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tailslate_connector.connector import Connector, gather_batch
from tailslate_connector.errors import BadTensorError, ConnectorError, NoSuchModelError
from tailslate_connector.tensors import Tensor, Tensors, split

if TYPE_CHECKING:
    from onnxruntime import InferenceSession, RunOptions

# At any lower log level, ONNX Runtime also prints each error that it raises.
_LOG_FATAL_ONLY = 4
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
# The flush-to-zero and denormals-are-zero bits of x86's MXCSR register.
_FTZ_AND_DAZ = 0x8040


class InProcess(Connector):
    """Runs the ONNX files in `paths`, by name, on `threads` threads (default: one per core).

    Each item of a batch runs alone on one thread, and the threads share one copy of each model.
    So no thread busy-waits for another, and an item's output does not depend on its batch.
    """

    backend = "onnxruntime"

    def __init__(self, paths: Mapping[str, Path], *, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        self._paths = dict(paths)
        self._threads = ThreadPoolExecutor(threads or usable_cores(), "inference")
        self._sessions: dict[str, Future[InferenceSession]] = {}
        self._closed = False

    async def infer(self, model: str, tensors: Tensors) -> dict[str, Tensor]:
        items = split(tensors, max_items=1)
        session = await self._session(model)

        from onnxruntime import RunOptions

        options = RunOptions()
        options.log_severity_level = _LOG_FATAL_ONLY
        loop = asyncio.get_running_loop()
        try:
            return await gather_batch(
                loop.run_in_executor(self._threads, _run, model, session, item, options)
                for item in items
            )
        finally:
            # After a failure or a cancellation, this stops the items that have already begun.
            options.terminate = True

    async def models(self) -> set[str]:
        return set(self._paths)

    async def aclose(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._sessions.clear()

    async def _session(self, model: str) -> InferenceSession:
        if self._closed:
            raise ConnectorError("the connector is closed")
        if model not in self._paths:
            raise NoSuchModelError(f"no model {model!r}; there are {sorted(self._paths)}")
        if model not in self._sessions:
            self._sessions[model] = self._threads.submit(_load, model, self._paths[model])
        # Cancelling this request must not cancel the load, which other requests may wait for.
        return await asyncio.shield(asyncio.wrap_future(self._sessions[model]))


def usable_cores() -> int:
    """Count the cores that this process may use, within its container's CPU quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # With no limit, the quota is "max".
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        return max(1, min(cores or 1, quota // period))
    return cores or 1


def _flush_denormals() -> None:
    """Make this thread take denormal floats for zero.

    Intel's CPUs are very slow with them, and the text detector's weights have enough to triple its
    time. ONNX Runtime's own option reaches only the thread that makes a process's first session,
    and without the option it undoes this there. So this comes before each run.
    """
    if (platform.system(), platform.machine()) == ("Linux", "x86_64"):
        libm, fenv = ctypes.CDLL(None), (ctypes.c_uint32 * 8)()
        libm.fegetenv(fenv)
        fenv[7] |= _FTZ_AND_DAZ
        libm.fesetenv(fenv)


def _load(model: str, path: Path) -> InferenceSession:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _LOG_FATAL_ONLY
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no more specific base class.
        raise ConnectorError(f"cannot load model {model!r} from {path}: {error}") from error


def _run(model: str, session: InferenceSession, item: Tensors, options: RunOptions) -> Tensors:
    names = [output.name for output in session.get_outputs()]
    _flush_denormals()
    try:
        return dict(zip(names, session.run(names, item, options), strict=True))
    except Exception as error:
        # The model has loaded, so either memory ran out or the input is at fault.
        if isinstance(error, MemoryError) or "alloc" in str(error).lower():
            raise ConnectorError(f"model {model!r} failed: {error}") from error
        raise BadTensorError(f"model {model!r} refused the tensors: {error}") from error
