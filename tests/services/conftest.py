import pytest

from tests.films import film
from tests.services.pipelines import Rig
from tests.services.processes import service


@pytest.fixture(scope="package")
def videos(tmp_path_factory):
    return tmp_path_factory.mktemp("videos")


@pytest.fixture(scope="package")
def clip(videos):
    return film(videos / "clip.mp4", seconds=12)


@pytest.fixture(scope="package")
def up(tmp_path_factory, videos):
    """A platform for the tests that leave it as they found it."""
    settings = {"allow_folders": videos, "allow_networks": "127.0.0.1", "max_duration_s": 100}
    settings |= {"workers": 2, "replicas": 0}
    settings |= {"segment_s": 2, "max_attempts": 2, "max_frame_pixels": 500 * 500}
    with service("up", tmp_path_factory.mktemp("up"), **settings) as platform:
        yield platform


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path / "rig")
