"""Installs and downloads with pip, which knows the user's index, proxy and certificates."""

import logging
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from tailslate_models.errors import ModelError

_log = logging.getLogger("tailslate_models")


def install_once(tool: str, root: Path, populate: Callable[[Path], None]) -> Path:
    """Return a tool's folder, which `populate` fills on first use, in one process at a time."""
    ready = root / "ready"
    try:
        if ready.exists():  # This needs no lock, so the cache may be read-only.
            return root
        with FileLock(f"{root}.lock"):
            if not ready.exists():
                _log.info("setting up %s in %s", tool, root)
                shutil.rmtree(root, ignore_errors=True)
                root.mkdir()
                populate(root)
                ready.touch()
    except (ModelError, OSError, subprocess.CalledProcessError) as error:
        raise ModelError(f"cannot set up {tool}: {error}") from error
    return root


def pip(*arguments: str | Path) -> None:
    """Run pip quietly. A failure raises ModelError with pip's last line."""
    result = subprocess.run(
        [sys.executable, "-P", "-m", "pip", "--disable-pip-version-check", *arguments],
        env=os.environ | {"PIP_NO_INPUT": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        lines = result.stderr.strip().splitlines() or [f"exit status {result.returncode}"]
        raise ModelError(f"pip failed: {lines[-1]}")


def download_wheel(requirement: str, target: Path) -> None:
    """Save a requirement's wheel as `target`, without installing it."""
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        pip("download", "--no-deps", "--only-binary=:all:", "-d", folder, requirement)
        next(Path(folder).glob("*.whl")).replace(target)
