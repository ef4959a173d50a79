"""The files in the data folder."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

import tailslate
from tailslate_services.db import jobs
from tailslate_services.db.engine import OUTAGES, cause
from tailslate_services.db.migrate import open_database
from tailslate_services.settings.sources import S3Settings, StorageSettings
from tailslate_services.sources.storage import Storage
from tests.servers import eventually
from tests.services.db.test_jobs import SUBMISSION
from tests.services.pipelines import Rigged
from tests.services.processes import run, service


@pytest.fixture
def path(tmp_path):
    previous = os.umask(0o022)
    yield tmp_path / "tailslate.db"
    os.umask(previous)


def opened(path):
    return open_database(f"sqlite:///{path}", migrate_first=True)


def modes(path):
    return {os.stat(f"{path}{suffix}").st_mode & 0o777 for suffix in ("", "-wal", "-shm")}  # noqa: PTH116


def test_a_database_and_its_journal_are_private_even_if_they_were_not(path):
    with opened(path) as db:
        jobs.submit(db, SUBMISSION)
        assert modes(path) == {0o600}
        for each in path.parent.iterdir():
            each.chmod(0o644)
        with opened(path):
            assert modes(path) == {0o600}


def test_uploads_are_private_unless_the_user_names_their_folder(path):
    named = path.with_name("shared")
    for storage in (None, str(named)):
        Storage(StorageSettings(data_dir=path.parent, storage=storage, s3=S3Settings()))
    assert [p.stat().st_mode & 0o777 for p in (path.with_name("storage"), named)] == [0o700, 0o755]


def test_a_file_that_is_no_database_is_named_and_left_alone(path):
    path.write_text(content := "no database\n" * 100)
    done = run("migrate", data_dir=path.parent)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert f"{path} is damaged; restore it from a backup" in line
    assert path.read_text() == content


@pytest.mark.parametrize("table", ["alembic_version", "dbos_migrations", "jobs"])
def test_a_damaged_table_is_an_outage_that_names_the_file(path, table):
    with opened(path):
        pass
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size"
        offsets = connection.execute(f"{query} WHERE tbl_name = ?", [table]).fetchall()
    with path.open("r+b") as file:
        for (offset,) in offsets:
            file.seek(offset)
            file.write(b"\xff" * 100)
    with pytest.raises(OUTAGES) as raised, opened(path) as db:
        jobs.submit(db, SUBMISSION)
    assert cause(raised.value).startswith(f"{path} is damaged")


@pytest.mark.slow
def test_a_backup_of_a_running_platform_is_restored_and_its_jobs_finish(clip, rig, tmp_path):
    settings = {"workers": 1, "replicas": 0, "segment_s": 2}
    expected = tailslate.analyze(clip, {"rigged": Rigged()}).markers
    data, restored = tmp_path / "old" / "data", tmp_path / "new" / "data"
    with service("up", data.parent, **settings) as up:
        done = up.client.wait(up.client.upload(clip, pipelines=["rigged"]).id)
        half = up.client.upload(clip, **rig.job("pause"))
        eventually(rig.observers)
        waiting = up.client.upload(clip, pipelines=["rigged"])
        restored.mkdir(parents=True)
        with (
            closing(sqlite3.connect(data / "tailslate.db")) as source,
            closing(sqlite3.connect(restored / "tailslate.db")) as copy,
        ):
            source.backup(copy)  # What the `sqlite3` command's `.backup` calls.
        shutil.copytree(data / "storage", restored / "storage")
    shutil.rmtree(data)
    rig.go()
    with service("up", restored.parent, **settings) as up:
        assert [up.markers(job) for job in (done, half, waiting)] == [expected] * 3
    assert len(rig.observers(0)) == 1
