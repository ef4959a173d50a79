"""The exports in real players. Debian's packages are `mpv`, and `kodi` with `xvfb` and `xauth`."""

import json
import os
import re
import shutil
import signal
import subprocess

import pytest

from tests import episodes
from tests.analysis.exports.results import episode
from tests.analysis.exports.test_chapters import titled, with_chapters, written
from tests.servers import eventually, unavailable

# Kodi then looks for no updates, opens no port and draws little.
KODI_SETTINGS = """<settings version="2">
<setting id="general.addonupdates">2</setting>
<setting id="services.esenabled">false</setting>
<setting id="services.zeroconf">false</setting>
<setting id="lookandfeel.enablerssfeeds">false</setting>
</settings>"""


@pytest.fixture
def video(tmp_path):
    return episodes.episode(tmp_path / "film.mkv", [episodes.Piece(1, 20)], volume=None)


def test_mpv_reads_the_chapters_from_the_sidecar(tmp_path, video):
    if not shutil.which("mpv"):
        unavailable("mpv is missing")
    result = with_chapters(episode(), ("Act #1; a=b", 5, 12))
    command = ["mpv", "--no-config", "--vo=null", "--ao=null", "--frames=1", "--quiet", video]
    command += [f"--chapters-file={written(tmp_path, 'ffmetadata', result)}"]
    command += ["--term-playing-msg=CHAPTERS ${=chapter-list}"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    listed = json.loads(re.search("CHAPTERS (.*)", done.stdout)[1])
    expected = [(start_s, title) for start_s, _, title in titled(result)]
    assert [(each["time"], each["title"]) for each in listed] == expected
    assert (5, "Act #1; a=b") in expected


@pytest.mark.slow
def test_kodi_skips_each_line_of_the_edl(tmp_path, video):
    if not (shutil.which("kodi") and shutil.which("xvfb-run")):
        pytest.skip("needs Kodi and Xvfb")
    written(tmp_path, "edl", episode())
    (userdata := tmp_path / ".kodi" / "userdata").mkdir(parents=True)
    (userdata / "guisettings.xml").write_text(KODI_SETTINGS)
    log = tmp_path / ".kodi" / "temp" / "kodi.log"

    def skips():
        text = log.read_text(errors="replace") if log.exists() else ""
        return sorted(set(re.findall(r"Clock in commercial break \[(\S+) - (\S+)\]", text)))

    command = ["xvfb-run", "-a", "-s", "-screen 0 320x240x24", "kodi", "--debug", video]
    home = os.environ | {"HOME": str(tmp_path)}
    with subprocess.Popen(command, env=home, start_new_session=True) as kodi:
        try:
            eventually(lambda: len(skips()) == 2, 240)
        finally:
            os.killpg(kodi.pid, signal.SIGKILL)
    assert skips() == [("00:00:00.000", "00:00:05.000"), ("00:00:12.000", "00:00:20.000")]
