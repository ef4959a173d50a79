"""Stands in for `tritonserver` in Model Analyzer: starts our Triton, supervised and on loopback.

python -m tailslate_models.tuning.server CACHE_DIR FLAG...
"""

import os
import sys
import uuid
from pathlib import Path

from tailslate_models.triton.install import find_triton
from tailslate_models.triton.server import LOOPBACK, PORT_KINDS, SUPERVISOR, server_command

if __name__ == "__main__":
    cache_dir = Path(sys.argv[1])
    installation = find_triton(cache_dir)
    run = cache_dir / "triton" / f"tailslate-{uuid.uuid4().hex}"
    command = [*SUPERVISOR, str(os.getppid()), str(run), *server_command(installation, run)]
    command += [f"--{kind}-address={LOOPBACK}" for kind in PORT_KINDS]
    os.execve(command[0], [*command, *sys.argv[2:]], installation.environment())
