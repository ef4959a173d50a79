from tailslate_models.adding import add
from tailslate_models.library import ModelLibrary
from tailslate_services.db import jobs
from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import migrate
from tailslate_services.runtime.replicas import ServedModels
from tailslate_services.schemas.tasks import Blocked
from tailslate_services.settings.loading import load
from tailslate_services.settings.models import InferenceSettings
from tailslate_services.up.optional_models import OptionalModels
from tests.servers.triton import toy_model
from tests.services.db.test_jobs import do, probed, queued_attempts


def test_a_replica_that_starts_after_the_wait_is_over_also_gets_the_model(tmp_path, monkeypatch):
    monkeypatch.setattr("tailslate_services.up.optional_models.is_optional", "toy".__eq__)
    library = ModelLibrary(store_dir=tmp_path / "store")
    add(library, "toy", toy_model(tmp_path, shape=(4,)).path)
    with Database(f"sqlite:///{tmp_path}/test.db") as db:
        migrate(db)
        optional = OptionalModels(db, library, ServedModels(load(InferenceSettings, {})))
        job = probed(db, 1)
        assert optional.wanted() == []
        do(db, *queued_attempts(db, job), Blocked("Triton does not serve toy"))
        assert optional.wanted() == [library.fetch("toy")]
        jobs.cancel(db, job.id)
        assert optional.wanted() == [library.fetch("toy")]
