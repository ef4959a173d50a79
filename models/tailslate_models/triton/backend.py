"""Runs a model in Triton's Python backend, a dynamic batch at a time.

This file has two uses. It is the model.py that wraps a user's Python step, and it stands in for the
onnxruntime backend where Triton lacks that. It runs in Triton's own Python environment, so it must
not import Tailslate.
"""

# Annotations must be lazy: Triton defines `triton.InferenceRequest` only after importing this file.
from __future__ import annotations

import json
import os
import runpy
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import triton_python_backend_utils as triton  # type: ignore[import-not-found]

if TYPE_CHECKING:
    from tailslate_models.checking.samples import Array

    Run = Callable[[dict[str, Array]], list[Array]]

_LOG_FATAL_ONLY = 4
# A batch runs in slices of about this size. Small rows are faster together, but batched frames
# overflow the CPU's cache, which costs a quarter of their speed.
_SLICE_BYTES = 256 * 1024


def _load_onnx(path: Path, outputs: list[str], threads: int) -> Run:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Each slice runs on one thread. Splitting a slice over threads costs up to a third more CPU.
    options.intra_op_num_threads = 1
    # Denormal weights triple the text detector's time on Intel's CPUs. This applies to the calling
    # thread, from which the pool's threads inherit it.
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    # A bad request's error is in its response, and should not also fill the log.
    options.log_severity_level = _LOG_FATAL_ONLY
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    pool = ThreadPoolExecutor(threads)

    def run(batch: dict[str, Array]) -> list[Array]:
        rows = len(next(iter(batch.values())))
        step = max(1, _SLICE_BYTES * rows // (sum(array.nbytes for array in batch.values()) or 1))
        slices = ({k: v[at : at + step] for k, v in batch.items()} for at in range(0, rows, step))
        answers = pool.map(partial(session.run, outputs), slices)
        return [np.concatenate(arrays) for arrays in zip(*answers, strict=True)]

    return run


def _load_python_step(path: Path, outputs: dict[str, str]) -> Run:
    function = runpy.run_path(str(path))["run"]
    decode = np.frompyfunc(bytes.decode, 1, 1)

    def run(batch: dict[str, Array]) -> list[Array]:
        answer = function(**{k: decode(v) if v.dtype == object else v for k, v in batch.items()})
        arrays = [
            np.asarray(answer[k], triton.triton_string_to_numpy(v)) for k, v in outputs.items()
        ]
        if {len(array) for array in arrays} != {len(array) for array in batch.values()}:
            raise ValueError("run() must return one row of each output for each row of input")
        return arrays

    return run


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        config = json.loads(args["model_config"])
        self._inputs = [tensor["name"] for tensor in config["input"]]
        self._outputs = {tensor["name"]: tensor["data_type"] for tensor in config["output"]}
        folder = Path(args["model_repository"], args["model_version"])
        if config["backend"] == "python":
            self._run = _load_python_step(folder / "step.py", self._outputs)
        else:
            instances = sum(group["count"] for group in config["instance_group"])
            share = max(1, len(os.sched_getaffinity(0)) // instances)
            setting = config["parameters"].get("intra_op_thread_count")
            threads = int(setting["string_value"]) if setting else share
            self._run = _load_onnx(folder / "model.onnx", [*self._outputs], threads)

    def execute(self, requests: list[triton.InferenceRequest]) -> list[triton.InferenceResponse]:
        try:
            return self._run_together(requests)
        except Exception as error:
            if len(requests) > 1:
                # Only the request at fault should fail.
                return [self.execute([request])[0] for request in requests]
            # The model has loaded, so either memory ran out or the input is at fault.
            no_memory = isinstance(error, MemoryError) or "alloc" in str(error).lower()
            code = triton.TritonError.INTERNAL if no_memory else triton.TritonError.INVALID_ARG
            message = f"{type(error).__name__}: {error}"
            return [triton.InferenceResponse(error=triton.TritonError(message, code))]

    def _run_together(
        self, requests: list[triton.InferenceRequest]
    ) -> list[triton.InferenceResponse]:
        """One inference for a whole dynamic batch, whose requests all have the same shape."""
        parts = {
            name: [triton.get_input_tensor_by_name(r, name).as_numpy() for r in requests]
            for name in self._inputs
        }
        batch = {name: np.concatenate(arrays) for name, arrays in parts.items()}
        cuts = np.cumsum([len(array) for array in parts[self._inputs[0]]])[:-1]
        outputs = [np.split(output, cuts) for output in self._run(batch)]
        return [
            triton.InferenceResponse(list(map(triton.Tensor, self._outputs, arrays)))
            for arrays in zip(*outputs, strict=True)
        ]
