"""What a DALI worker reports of NVDEC."""

import ctypes.util
import re

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from tailslate_models.tensorrt.gpu import Gpu
from tailslate_services.runtime.nvdec import report_nvdec
from tailslate_services.settings.platform import TaskSettings
from tests.services.processes import REPOSITORY


@pytest.mark.parametrize(
    ("preprocess", "gpu", "cause"),
    [
        ("opencv", None, None),
        ("dali", None, "no GPU is visible"),
        ("dali", Gpu("T4", "7.5"), "NVIDIA_DRIVER_CAPABILITIES"),
    ],
)
def test_a_worker_that_cannot_reach_nvdec_says_why(monkeypatch, preprocess, gpu, cause):
    if gpu and ctypes.util.find_library("nvcuvid"):
        pytest.skip("needs a machine without NVDEC's library")
    monkeypatch.setattr("tailslate_models.tensorrt.gpu.find_gpu", lambda: gpu)
    with capture_logs() as logs:
        problem = report_nvdec(TaskSettings.of(preprocess=preprocess))
    assert [entry["cause"] for entry in logs] == [problem] * bool(cause)
    assert REGISTRY.get_sample_value("tailslate_nvdec_missing") == bool(cause)
    assert [cause in entry["cause"] for entry in logs] == [True] * bool(cause)


def test_the_image_asks_nvidias_runtime_for_nvdec():
    dockerfile = (REPOSITORY / "docker" / "Dockerfile").read_text()
    [capabilities] = re.findall(r"(?m)^ENV NVIDIA_DRIVER_CAPABILITIES=(\S+)", dockerfile)
    assert {"compute", "video"} <= set(capabilities.split(","))
