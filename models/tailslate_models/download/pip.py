"""Runs pip, which knows the user's index, proxy and certificates."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tailslate_models.errors import ModelError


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
