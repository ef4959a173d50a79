import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.promises.clip import CUTS_S, clip
from tests.services.processes import REPOSITORY, service

STORED = sorted((Path(__file__).parent / "stored").glob("*.sql"))
# No release had these schemas, and the oldest database passes through each of them.
UNRELEASED = {"0004", "0005", "0006", "0007"}
CASES = [pytest.param(p, marks=[pytest.mark.slow] * (p.stem in UNRELEASED)) for p in STORED]


def test_the_newest_schema_has_a_stored_database():
    migrations = REPOSITORY.glob("services/tailslate_services/db/migrations/versions/*.py")
    assert STORED[-1].stem == max(migrations).stem[:4], "run `python -m tests.promises.keep`"


@pytest.mark.parametrize("dump", CASES, ids=lambda path: path.stem)
def test_a_released_database_opens_whole_and_finishes_its_jobs(dump, tmp_path):
    (tmp_path / "data" / "storage" / "uploads").mkdir(parents=True)
    for key in set(re.findall(r"uploads/[\w-]+", dump.read_text())):
        (tmp_path / "data" / "storage" / key).write_bytes(clip())
    with closing(sqlite3.connect(tmp_path / "data" / "tailslate.db")) as database:
        database.executescript(dump.read_text())

    forever = {"keep_uploads_days": 36_500, "keep_jobs_days": 36_500}
    with service("up", tmp_path, replicas=0, **forever) as up:
        jobs = {job.name: job for job in up.client.jobs()}
        assert (jobs["done"].status, jobs["done"].tags) == ("succeeded", {"kept": "yes"})
        assert (jobs["half"].status, jobs["half"].progress > 0) == ("cancelled", True)
        assert jobs["done"].summary.starts_s == {"extra_scene": 50}
        assert [job.name for job in up.client.jobs(name="HAL")] == ["half"]
        assert up.client.pools().pools[0].policy["maximum"] == 2

        up.client.retry(jobs["half"].id)

        for job in (jobs["done"], jobs["half"], jobs["queued"]):
            starts = [(marker.type, marker.start_s) for marker in up.markers(job)]
            assert starts == [*(("shot", at) for at in [0, *CUTS_S]), ("extra_scene", 50)]
            sequences = [event.sequence for event in up.client.events(job.id)]
            assert sequences == list(range(1, len(sequences) + 1))
