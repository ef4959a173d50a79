import pytest

import tailslate
from tests.films import film
from tests.services.pipelines import Rig, Rigged


@pytest.fixture(scope="package")
def clip(tmp_path_factory):
    return film(tmp_path_factory.mktemp("videos") / "clip.mp4", seconds=12)


@pytest.fixture(scope="package")
def expected(clip):
    return tailslate.analyze(clip, {"rigged": Rigged()}).markers


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path / "rig")
