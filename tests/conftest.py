import os

import pytest
from xdist.scheduler import LoadFileScheduling

from examples.sample_film import sample_film
from tests import episodes
from tests.servers import free_port

_WEB = "tests/services/web/"


class _WebTestsTogether(LoadFileScheduling):
    """One process runs all the web tests, so that their platform and browser start only once."""

    def _split_scope(self, nodeid):
        return _WEB if nodeid.startswith(_WEB) else super()._split_scope(nodeid)


def pytest_collection_modifyitems(items):
    """The web tests go first, or the other processes would end long before theirs."""
    items.sort(key=lambda item: not item.nodeid.startswith(_WEB))


def pytest_xdist_make_scheduler(config, log):
    return _WebTestsTogether(config, log) if config.getvalue("dist") == "loadfile" else None


@pytest.fixture(scope="session", autouse=True)
def _no_settings_from_outside(tmp_path_factory):
    """The developer's own variables and added models must not steer the commands under test."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("TAILSLATE_")]:
            patch.delenv(name)
        patch.setenv("TAILSLATE_MODEL_STORE", str(tmp_path_factory.mktemp("model_store")))
        # An S3 client that is given no keys asks the cloud's metadata service. Keep that here.
        patch.setenv("AWS_METADATA_ENDPOINT", f"http://127.0.0.1:{free_port()}")
        yield


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """Credits from 43 s to 67 s, and an extra scene from 68 s to the end at 75 s."""
    return sample_film(tmp_path_factory.mktemp("sample") / "sample.mp4")


@pytest.fixture(scope="session")
def season(tmp_path_factory):
    """Three episodes' paths, and each one's markers."""
    return episodes.season(tmp_path_factory.mktemp("season"))
