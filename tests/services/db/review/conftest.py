"""Each test runs on SQLite and on PostgreSQL."""

import pytest
from sqlalchemy import delete

from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import migrate
from tailslate_services.db.tables import (
    ApprovalRow,
    CorrectionsRow,
    EpisodeRow,
    JobRow,
    StaleListingRow,
)
from tests.servers.postgres import postgres


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def new_url(request, tmp_path_factory):
    if request.param == "sqlite":
        yield lambda: f"sqlite:///{tmp_path_factory.mktemp('review')}/test.db"
    else:
        with postgres() as server:
            yield server.new_database


@pytest.fixture(scope="module")
def database(new_url):
    with Database(new_url()) as database:
        migrate(database)
        yield database


@pytest.fixture
def db(database):
    yield database
    for table in (EpisodeRow, JobRow, ApprovalRow, CorrectionsRow, StaleListingRow):
        database.execute(delete(table))
