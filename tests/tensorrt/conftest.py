import os
import re
from pathlib import Path

import numpy as np
import pytest

from tailslate_models.checking import gate, runtime
from tailslate_models.checking.samples import Samples, synthetic_samples
from tailslate_models.tensorrt.engines import EngineCache
from tailslate_models.triton.package import package
from tests.models.conftest import store  # noqa: F401
from tests.tensorrt.image import A10G, RTX, packages, run_backend


@pytest.fixture(autouse=True)
def _rtx(tmp_path, monkeypatch):
    """Our builder's process finds TensorRT-RTX where it looks for TensorRT."""
    folders = [Path(__file__).with_name("rtx"), packages(RTX)]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
    monkeypatch.setenv("RTX_MEMORY_LOG", str(tmp_path / "memory.log"))


@pytest.fixture
def build(tmp_path):
    """Builds a model's engine, and returns the bytes that its activations need."""

    def build(model):
        EngineCache(tmp_path, A10G).get(model).path.unlink()
        return int(re.findall(r"\d+", (tmp_path / "memory.log").read_text())[-1])

    return build


@pytest.fixture
def in_image(tmp_path_factory):
    """Packages a model for a GPU, and returns its samples and the outputs that the image gives."""

    def in_image(model, count=2):
        folder = tmp_path_factory.mktemp("package")
        package(folder, [model], "gpu")
        count = min(count, model.max_batch_size)
        stored = model.samples and Samples.load(model.samples)
        samples = stored or synthetic_samples(model.inputs, count)
        (folder / "inputs.npz").write_bytes(samples.to_npz())
        done = run_backend(served := folder / model.id.served_name, folder / "inputs.npz")
        for file in (served / "1").iterdir():
            file.unlink()
        assert done.returncode == 0, done.stderr
        with np.load(served / "outputs.npz") as outputs:
            return samples, dict(outputs)

    return in_image


def failures(model, samples, outputs):
    """What the quality gate holds against these outputs."""
    expected = runtime.answers(model.original or model.path, samples)
    findings = gate.compare(model.outputs, expected, outputs, samples.labels)
    return [str(finding) for finding in findings if not finding.passed]
