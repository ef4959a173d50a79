import shutil

import pytest

from tailslate_models.library import ModelLibrary


@pytest.fixture(autouse=True)
def store(tmp_path_factory, monkeypatch):
    """An empty store for each test, which the commands that it starts use too."""
    monkeypatch.setenv("TAILSLATE_MODEL_STORE", str(tmp_path_factory.mktemp("store")))
    yield (store := ModelLibrary().store)
    shutil.rmtree(store.files, ignore_errors=True)  # SigLIP's conversions come to a gigabyte.
