"""The installed command, in a process of its own."""

import subprocess
import sys
from pathlib import Path

ANALYZE = [Path(sys.executable).with_name("tailslate"), "analyze"]


def analyze(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run([*ANALYZE, *arguments], encoding="utf-8", timeout=300, **options)


def only_error(done, status):
    """The one line of a command that failed."""
    assert (done.returncode, done.stdout or "") == (status, ""), done.stderr
    (line,) = done.stderr.splitlines()
    return line
