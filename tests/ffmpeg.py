"""FFmpeg's own commands, to make the tests' media and to check what we write."""

import shutil
import subprocess

from tests.servers import unavailable


def ffmpeg(*arguments, folder=None):
    """What it prints. It runs in `folder`, which is made if need be."""
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    return _run("ffmpeg", "-nostdin", "-y", *arguments, folder=folder)


def ffprobe(*arguments):
    return _run("ffprobe", *arguments)


def _run(program, *arguments, folder=None):
    if not shutil.which(program):
        unavailable(f"{program} is missing: install FFmpeg")
    command = [program, "-v", "error", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if "No such filter: 'flite'" in done.stderr:
        unavailable("this FFmpeg was built without flite; Debian's has it")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
