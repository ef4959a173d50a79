"""Installs NVIDIA's tools in the cache, separately from Tailslate's own environment."""

import shutil
import sys
import venv
import zipfile
from pathlib import Path

from tailslate_models.download.pip import download_wheel, install_once, pip
from tailslate_models.errors import ModelError
from tailslate_models.triton.install import install

# The perf_analyzer package needs glibc 2.38. This wheel's build runs wherever our Triton does.
_PERF_ANALYZER = "tritonclient==2.51.0"
_PERF_LIBRARIES = {"libb64.so.0d": "libb64-*", "libcudart.so.12": "libcudart-*"}
_MODEL_ANALYZER = "triton-model-analyzer==1.58.0"


def perf_analyzer(cache_dir: Path) -> Path:
    """The program on PATH, as in NVIDIA's SDK image, or else our own copy."""
    if found := shutil.which("perf_analyzer"):
        return Path(found)

    def populate(root: Path) -> None:
        download_wheel(_PERF_ANALYZER, wheel_path := root / "client.whl")
        with zipfile.ZipFile(wheel_path) as wheel:
            members = [name for name in wheel.namelist() if name.endswith("/perf_analyzer")]
            if not members:
                raise ModelError("it has no build for this platform; put one on PATH")
            (root / "program").write_bytes(wheel.read(members[0]))
        wheel_path.unlink()
        libraries = install(cache_dir).libraries[0]
        for name, pattern in _PERF_LIBRARIES.items():
            shutil.copyfile(next(libraries.glob(pattern)), root / name)
        script = 'here=$(dirname "$0")\nLD_LIBRARY_PATH="$here" exec "$here/program" "$@"\n'
        (root / "perf_analyzer").write_text(f"#!/bin/sh\n{script}")
        for name in ("program", "perf_analyzer"):
            (root / name).chmod(0o755)

    folder = cache_dir / "tools" / _PERF_ANALYZER.replace("==", "-")
    return install_once("perf_analyzer", folder, populate) / "perf_analyzer"


def model_analyzer_python(cache_dir: Path) -> Path:
    """The interpreter of an environment that has Model Analyzer."""

    def populate(root: Path) -> None:
        venv.create(root, symlinks=True)
        pip("--python", root / "bin" / "python", "install", "--prefer-binary", _MODEL_ANALYZER)

    pin = f"{_MODEL_ANALYZER}-{sys.implementation.cache_tag}".replace("==", "-")
    return install_once("Model Analyzer", cache_dir / "tools" / pin, populate) / "bin" / "python"
