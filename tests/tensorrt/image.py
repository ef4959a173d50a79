"""What can be had of NVIDIA's Triton image with no GPU: its libraries, and a builder."""

import json
import os
import subprocess
import sys
from pathlib import Path

from google.protobuf import json_format, text_format
from tritonclient.grpc import model_config_pb2 as pb

from tailslate_models.tensorrt.gpu import Gpu
from tests.servers.programs import installed

# The versions are those in the release's build.py, and in its FIL backend's get_treelite.cmake.
RELEASE = "26.06"
LIBRARIES = ("onnxruntime==1.24.4", "treelite==4.7.0")
# Under NVIDIA's own licence, so it is a tool for tests only.
RTX = ("tensorrt-rtx-cu13-libs==1.7.1.116", "tensorrt-rtx-cu13-bindings==1.7.1.116")
A10G = Gpu("A10G", "8.6")


def packages(requirements):
    """A folder that holds just these, to put before our own on PYTHONPATH."""
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile", "--target"]
    name = "-".join([*requirements, sys.implementation.cache_tag]).replace("==", "-")
    return installed(name, lambda folder: [*pip, folder, *requirements])


def config_of(folder):
    return text_format.Parse((folder / "config.pbtxt").read_text(), pb.ModelConfig())


def run_backend(folder, inputs):
    """Load a packaged model as the image's backend would, and run it. Returns the process.

    `inputs` is an .npz file. The outputs go to `folder/outputs.npz`.
    """
    config = json_format.MessageToDict(config_of(folder), preserving_proto_field_name=True)
    script = Path(__file__).with_name("backends.py")
    return subprocess.run(
        [sys.executable, "-P", script, json.dumps(config), folder, inputs],
        env=os.environ | {"PYTHONPATH": str(packages(LIBRARIES))},
        capture_output=True,
        text=True,
    )
