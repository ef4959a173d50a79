import os
import shutil
from pathlib import Path

import pytest

from tests.films import film


@pytest.fixture(autouse=True)
def _on_its_own(tmp_path, monkeypatch):
    """In an empty folder, with none of the user's settings."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("TAILSLATE_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    return film(tmp_path_factory.mktemp("films") / "film.mp4", seconds=6)


@pytest.fixture
def video(original, tmp_path):
    """Puts a film of three shots at a path."""

    def put(name="film.mp4"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(original, tmp_path / name)
        return name

    return put


@pytest.fixture
def plugins(tmp_path_factory, monkeypatch):
    """Installs the pipelines of `pipelines.py` for the commands that a test runs."""
    site = tmp_path_factory.mktemp("site")
    shutil.copy(Path(__file__).with_name("pipelines.py"), site / "toy_pipelines.py")
    (site / "toy-1.dist-info").mkdir()
    (site / "toy-1.dist-info/METADATA").write_text("Name: toy\nVersion: 1\n")
    (site / "toy-1.dist-info/entry_points.txt").write_text(
        "[tailslate.pipelines]\n"
        + "".join(f"{name.lower()} = toy_pipelines:{name}\n" for name in ("Fixed", "Modelled"))
    )
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
