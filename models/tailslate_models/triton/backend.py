"""Runs an ONNX model in Triton's Python backend. Copied into repositories as model.py.

It runs in Triton's own environment, so it imports nothing of Tailslate.
"""

# The backend adds its classes to its module only after it has imported this file.
from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import onnxruntime
import triton_python_backend_utils as triton  # type: ignore[import-not-found]

_FATAL_ONLY = 4


class TritonPythonModel:
    def initialize(self, args: dict[str, str]) -> None:
        config = json.loads(args["model_config"])
        self._inputs = [tensor["name"] for tensor in config["input"]]
        self._outputs = [tensor["name"] for tensor in config["output"]]

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = int(config["parameters"]["threads"]["string_value"])
        # Idle threads that spin take the cores from other models and from decoding.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # A bad request is told so in its response, and should not also fill the log.
        options.log_severity_level = _FATAL_ONLY
        self._session = onnxruntime.InferenceSession(
            Path(__file__).with_name("model.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def execute(self, requests: list[triton.InferenceRequest]) -> list[triton.InferenceResponse]:
        try:
            return self._run_together(requests)
        except Exception as error:
            if len(requests) > 1:
                # Only the request at fault should fail.
                return [self.execute([request])[0] for request in requests]
            # The model itself has loaded, so a failure is the input's doing unless memory ran out.
            exhausted = isinstance(error, MemoryError) or "alloc" in str(error).lower()
            code = triton.TritonError.INTERNAL if exhausted else triton.TritonError.INVALID_ARG
            return [triton.InferenceResponse(error=triton.TritonError(str(error), code))]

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
        outputs = [np.split(output, cuts) for output in self._session.run(self._outputs, batch)]
        return [
            triton.InferenceResponse(list(map(triton.Tensor, self._outputs, arrays)))
            for arrays in zip(*outputs, strict=True)
        ]
