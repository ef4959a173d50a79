"""Offers TensorRT-RTX, which builds with no GPU, under the name that our builder imports."""

import os
import signal
import sys
import time

import tensorrt_rtx_libs  # noqa: F401  Importing it loads the libraries that the bindings need.

# isort: split
from tensorrt_rtx_bindings import *  # noqa: F403
from tensorrt_rtx_bindings import Builder as RtxBuilder
from tensorrt_rtx_bindings import ComputeCapability, ILogger

# TensorRT-RTX numbers its releases from 1, which the engine cache would refuse as too old.
__version__ = os.environ.get("RTX_VERSION", "11.0.0")


class _MemoryLogger(ILogger):
    """Notes the activation memory, which only a GPU could read from the finished engine."""

    def __init__(self, logger):
        super().__init__()
        self._logger = logger

    def log(self, severity, message):
        self._logger.log(severity, message)
        if message.startswith("Total Activation Memory"):
            with open(os.environ["RTX_MEMORY_LOG"], "a") as file:  # noqa: PTH123
                print(message, file=file)


class Builder(RtxBuilder):
    def __init__(self, logger):
        # The two faults that cannot be provoked in the real builder.
        if os.environ.get("RTX_CRASH"):
            os.kill(os.getpid(), signal.SIGKILL)
        if os.environ.get("RTX_HANG_ON", "\0") in sys.argv[1]:
            time.sleep(600)
        self._logger = _MemoryLogger(logger)
        super().__init__(self._logger)

    def create_builder_config(self):
        """With no GPU to ask, the target must be named. This is Ampere, as in an A10G."""
        config = super().create_builder_config()
        config.num_compute_capabilities = 1
        config.set_compute_capability(ComputeCapability.SM86, 0)
        return config
