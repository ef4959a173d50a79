"""With no Triton, a job stays on the version of a model that it began with."""

from dataclasses import replace

import psutil
import pytest
from sqlalchemy import update

from tailslate.engine.backend import Backend
from tailslate_connector import NoSuchModelError
from tailslate_models import CATALOG, ModelError
from tailslate_models.library import ModelLibrary
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import JobRow
from tests.servers import eventually
from tests.servers.triton import toy_model
from tests.services.processes import service


@pytest.fixture
def library(tmp_path):
    return ModelLibrary(tmp_path / "cache", store_dir=tmp_path / "store")


def add_toy(library, factor):
    store = library.store
    return store.append(toy_model(library.cache_dir, factor=factor).with_paths(store.copy_in), "")


def test_a_new_runner_loads_the_version_that_a_job_is_pinned_to(library, clip, rig, tmp_path):
    old = add_toy(library, 2)
    settings = {"workers": 1, "replicas": 0, "max_wait_s": 5, "model_store": library.store.root}
    with service("up", tmp_path, **settings) as up:
        job = up.client.upload(clip, **rig.job("pause", "served"))
        (runner,) = eventually(rig.observers)
        add_toy(library, 4)
        psutil.Process(runner).kill()
        rig.go()
        levels = [marker.attributes["level"] for marker in up.markers(job)]
        assert up.client.job(job.id).models == {"toy": old.id.served_name}
        later = up.markers(up.client.upload(clip, pipelines=["served"]))
        assert [marker.attributes["level"] for marker in later] == [2 * each for each in levels]


async def test_a_version_that_an_earlier_release_built_is_found_in_the_cache(library):
    name = next(iter(CATALOG))
    folder = library.cache_dir / "models" / f"{name}-v0-source"
    old = toy_model(folder, name, version=0)
    old.path.rename(folder / f"{old.id.sha256}.onnx")
    backend = Backend(library, (), None)
    await backend.load([old.id])
    assert await backend.connector.models() == {old.id.served_name}


@pytest.mark.parametrize(
    ("version", "error", "message"),
    [(0, ModelError, "submit the job again"), (2, NoSuchModelError, "does not have version 2")],
)
async def test_a_lost_version_is_an_error_and_a_later_one_is_awaited(
    library, version, error, message
):
    here = add_toy(library, 2).id
    with pytest.raises(error, match=message):
        await Backend(library, (), None).load([replace(here, version=version)])


async def test_a_job_does_not_depend_on_a_new_version_that_cannot_run(library):
    old, new = add_toy(library, 2), add_toy(library, 4)
    new.path.write_bytes(b"damaged")
    backend = Backend(library, (), None)
    await backend.load([old.id])
    assert await backend.connector.models() == {old.id.served_name}


def test_a_job_gains_a_pin_for_a_model_that_its_release_did_not_use(library, clip, tmp_path):
    toy = add_toy(library, 2)
    other = toy_model(library.cache_dir, "other").with_paths(library.store.copy_in)
    earlier = {"other": library.store.append(other, "").id.served_name}
    settings = {"replicas": 0, "model_store": library.store.root}
    with service("api", tmp_path, **settings) as api:
        job = api.client.upload(clip, pipelines=["served"])
        with Database(f"sqlite:///{tmp_path}/data/tailslate.db") as db:
            db.execute(update(JobRow).values(pins=earlier))
        with service("worker", tmp_path / "worker", data_dir=tmp_path / "data", **settings):
            assert api.markers(job)
        assert api.client.job(job.id).models == earlier | {"toy": toy.id.served_name}
