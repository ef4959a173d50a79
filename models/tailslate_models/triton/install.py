"""Finds this machine's Triton, or sets up NVIDIA's build from the nvidia-pytriton wheel.

The wheel gets its own virtual environment because its Python backend needs NumPy 1: with NumPy 2
it returns empty outputs and no error.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from tailslate_models.download.pip import install_once, pip
from tailslate_models.errors import ModelError, TritonUnavailableError

_PYTRITON = "nvidia-pytriton==0.7.0"
_MACHINES = ("x86_64", "aarch64")
_MIN_GLIBC = (2, 35)
# The wheel has a backend for Python 3.13 too, but NumPy 1 has no build for it.
_PYTHONS = ("3.11", "3.12")
_DESCRIBE_PYTHON = """
import os, sys, sysconfig
print("%d.%d" % sys.version_info[:2])
print(os.path.realpath(sys.executable))
print(sysconfig.get_config_var("LIBDIR"))
"""


@dataclass(frozen=True)
class Python:
    """An interpreter that Triton's Python backend can embed."""

    version: str
    executable: str
    library_dir: str


@dataclass(frozen=True)
class Installation:
    """A tritonserver program, its backends, and the folders to put first on its search paths."""

    server: Path
    backends: Path
    programs: tuple[Path, ...] = ()
    libraries: tuple[Path, ...] = ()

    def has_backend(self, name: str) -> bool:
        return (self.backends / name / f"libtriton_{name}.so").exists()

    def environment(self) -> dict[str, str]:
        """Environment variables for Triton: ours, but pointing to its own Python packages."""
        variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        for name, first in {"PATH": self.programs, "LD_LIBRARY_PATH": self.libraries}.items():
            paths = [*map(str, first), variables.get(name)]
            variables[name] = os.pathsep.join(filter(None, paths))
        # Make glibc reuse a batch's buffers. By default it unmaps them, and each batch page-faults.
        reuse = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
        return reuse | variables


def find_triton(cache_dir: Path) -> Installation:
    """The `tritonserver` on PATH, as in NVIDIA's image, or else the one in the cache."""
    if found := shutil.which("tritonserver"):
        server = Path(found).resolve()
        return Installation(server, server.parent.parent / "backends")
    return install(cache_dir)


def install(cache_dir: Path) -> Installation:
    """Return the cache's own installation, making it first if need be."""
    _check_platform()
    python = _find_python()
    # Match our ONNX Runtime where possible, so that Triton's outputs equal in-process ones.
    requirements = ("numpy<2", f"onnxruntime<={metadata.version('onnxruntime')}")
    key = hashlib.sha256(repr((_PYTRITON, requirements, python)).encode()).hexdigest()[:12]
    root = cache_dir / "triton" / f"env-{key}"
    packages = root / "lib" / f"python{python.version}" / "site-packages"
    installation = Installation(
        server=packages / "pytriton" / "tritonserver" / "bin" / "tritonserver",
        backends=root / "backends",
        programs=(root / "bin",),
        libraries=(packages / "nvidia_pytriton.libs", Path(python.library_dir)),
    )
    try:
        install_once("Triton", root, lambda _: _populate(installation, root, python, requirements))
    except ModelError as error:
        raise TritonUnavailableError(str(error)) from error
    return installation


def _check_platform() -> None:
    system, machine = platform.system(), platform.machine()
    libc, version = platform.libc_ver()
    glibc = tuple(map(int, version.split(".")[:2])) if libc == "glibc" else ()
    if system != "Linux" or machine not in _MACHINES or glibc < _MIN_GLIBC:
        here = f"{system} {machine} {libc} {version}".strip()
        raise TritonUnavailableError(
            f"Triton has no build for {here}: it needs Linux on {' or '.join(_MACHINES)}, "
            f"with glibc {_MIN_GLIBC[0]}.{_MIN_GLIBC[1]} or later"
        )


def _find_python() -> Python:
    on_path = [Path(folder, f"python{v}") for v in _PYTHONS for folder in os.get_exec_path()]
    for candidate in [Path(sys.executable), *on_path]:
        try:
            lines = subprocess.check_output(
                [candidate, "-I", "-c", _DESCRIBE_PYTHON], stderr=subprocess.DEVNULL, text=True
            )
        except (OSError, subprocess.CalledProcessError):
            continue
        python = Python(*lines.splitlines()[-3:])
        library = Path(python.library_dir, f"libpython{python.version}.so.1.0")
        if python.version in _PYTHONS and library.exists():
            return python
    raise TritonUnavailableError(
        f"Triton needs Python {' or '.join(_PYTHONS)} with its shared library (on Debian, the "
        "package libpython3.11), and found none on PATH"
    )


def _populate(
    installation: Installation, root: Path, python: Python, requirements: tuple[str, ...]
) -> None:
    # Debian's Python cannot put pip in a new environment, so our own pip installs into it.
    venv = [python.executable, "-I", "-m", "venv", "--without-pip", str(root)]
    subprocess.run(venv, check=True, capture_output=True)
    target = ("--python", root / "bin" / "python")
    options = ("--only-binary=:all:", "--no-compile", "--ignore-installed")
    pip(*target, "install", *options, *requirements)
    pip(*target, "install", *options, "--no-deps", _PYTRITON)

    build = installation.server.parent.parent
    backend = installation.backends / "python"
    shutil.copytree(build / "backends" / "python", backend)
    shutil.copytree(build / "python_backend_stubs" / python.version, backend, dirs_exist_ok=True)
    for program in (installation.server, backend / "triton_python_backend_stub"):
        program.chmod(0o755)
