"""The job list: its summaries, filters, names and tags."""

import random
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import MetaData, Table, delete, insert, select, update

from tailslate_services.db import corrections, job_list, jobs, listings
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError
from tailslate_services.db.job_list import JobFilter
from tailslate_services.db.migrate import _config, migrate
from tailslate_services.db.search.library import LibrarySearch
from tailslate_services.db.tables import (
    JobRow,
    ListingRow,
    ResultRow,
    StaleListingRow,
)
from tests.services.db.review.records import (
    CREDITS,
    analysed,
    change,
    conclude,
    events,
    listed,
    marker,
    moved,
    probed,
    result,
    reviews,
)
from tests.services.processes import REPOSITORY


def test_a_summary_has_what_players_act_on_and_follows_corrections(db):
    found = marker("shot", 0, 100, 0.1), marker("intro", 5, 30, 0.95), CREDITS
    about = {"video": "a", "pipelines": ["credits", "series", "shots"]}
    first, second = (analysed(db, name, *found, warnings=["cut short"], **about) for name in "12")
    assert first.summary.model_dump() == {
        "confidence": 0.9,
        "starts_s": {"intro": 5, "end_credits": 80},
        "types": ["end_credits", "intro", "shot"],
        "warnings": ["cut short"],
    }
    assert events(db, first, "succeeded")[0]["summary"] == first.summary.model_dump()

    running = probed(db, "3", **about)
    corrections.put(db, first.id, moved(82), 0)
    for job in (first, second, conclude(db, running, *found)):
        summary = jobs.get(db, job.id).summary
        assert (summary.confidence, summary.starts_s["end_credits"]) == (0.95, 82)


@pytest.mark.parametrize("few", [pytest.param(0, marks=pytest.mark.slow), 7], ids="few={}".format)
def test_any_filters_in_any_order_list_what_a_plain_reading_of_each_job_does(db, monkeypatch, few):
    """`few` decides whether a query walks the order's index, or starts from a filter's."""
    monkeypatch.setattr(job_list, "_FEW", few)
    chance = random.Random(few)
    for number in range(14):
        name, tags = f"{chance.choice(['Dune', 'Up'])} {number}", {"shelf": chance.choice("ab")}
        job = probed(db, name, f"v{number}", tags=tags)
        found = [
            marker(each, 1, 2, chance.choice([0, 0.29, 0.8])) for each in ("end_credits", "intro")
        ]
        if number % 5:
            warnings = ["odd"] * chance.randrange(2)
            conclude(db, job, *chance.sample(found, chance.randrange(3)), warnings=warnings)
            change(db, job, review=chance.choice(["pending", "approved"]))
    every = job_list.page(db, limit=50).jobs

    def types(job):
        return {*job.summary.types, *["warnings"] * len(job.summary.warnings)}

    def doubt(job):
        confidence = job.summary.confidence
        return (-1 if job.summary.warnings else 2) if confidence is None else confidence, job.id

    early, late = every[11].created_at, every[2].created_at
    filters = [
        ("statuses", ["succeeded"], lambda job: job.status == "succeeded"),
        ("tags", [("shelf", "a")], lambda job: job.tags["shelf"] == "a"),
        ("fingerprint", "v7", lambda job: job.video.fingerprint == "v7"),
        ("name", "dun", lambda job: "Dune" in job.name),
        ("name", "up 1", lambda job: "Up" in job.name and "1" in job.name),
        ("review", "pending", lambda job: job.review == "pending"),
        ("max_confidence", 0.29, lambda job: job.summary and 0 <= doubt(job)[0] <= 0.29),
        ("has", ["end_credits"], lambda job: job.summary and "end_credits" in types(job)),
        ("has", ["warnings"], lambda job: job.summary and "warnings" in types(job)),
        ("lacks", ["intro"], lambda job: job.summary and "intro" not in types(job)),
        ("created_after", early, lambda job: job.created_at > early),
        ("created_before", late, lambda job: job.created_at < late),
    ]
    for chosen in [*([each] for each in filters), *(chance.sample(filters, 3) for _ in range(12))]:
        by_name = {name: (value, test) for name, value, test in chosen}
        wanted = {name: value for name, (value, _) in by_name.items()}
        expected = [job for job in every if all(test(job) for _, test in by_name.values())]
        assert listed(db, limit=4, **wanted) == [job.name for job in expected], wanted
        ranked = sorted((job for job in expected if job.summary), key=doubt)
        assert listed(db, "confidence", limit=4, **wanted) == [job.name for job in ranked], wanted


def test_paging_outlasts_the_deletion_of_a_pages_last_job(db):
    for name, confidence in {"a": 0.2, "b": 0.1, "c": 0.3}.items():
        analysed(db, name, marker("end_credits", 1, 2, confidence))
    first = job_list.page(db, order="confidence", limit=1)
    jobs.delete(db, first.jobs[0].id)
    rest = job_list.page(db, order="confidence", cursor=first.next, limit=9)
    assert [job.name for job in rest.jobs] == ["a", "c"]


def test_a_name_is_found_by_parts_of_its_words_in_any_case_and_script(db):
    names = ["Amélie_2001.mkv", "STRASSE 100%", "千と千尋の神隠し.mp4", "Ёлки 'OR' \"2\""]
    for number, name in enumerate(names):
        probed(db, name, f"v{number}")
    queries = {"AMELIE": 0, "2001 meli": 0, "_": 0, "straße": 1, "%": 1, "神隠し": 2, "千尋": 2}
    for query, index in (queries | {"ёлк": 3, "'or' \"": 3}).items():
        assert listed(db, name=query) == [names[index]], query
    assert listed(db, name="amelie 2002") == []


def test_a_new_name_and_tags_are_seen_by_the_list_and_by_search(db):
    said = marker("speech", 1, 2, text="a dragon")
    job = analysed(db, "tmp123", said, pipelines=["speech"], tags={"shelf": "a", "old": ""})
    for _ in range(2):
        change(db, job, name=" Sintel ", tags={"shelf": "b"})
    assert [(e["name"], e["tags"]) for e in events(db, job, "updated")] == [
        ("Sintel", {"shelf": "b"})
    ]
    assert (listed(db, name="sintel"), listed(db, name="tmp")) == (["Sintel"], [])
    search = LibrarySearch(db, embed=None)
    for tag, expected in {("shelf", "b"): ["Sintel"], ("shelf", "a"): [], ("old", ""): []}.items():
        assert listed(db, tags=[tag]) == expected
        assert [hit.name for hit in search.find("dragon", ["speech"], [tag], 9)] == expected


def test_rekognitions_tags_stay_and_a_refused_change_changes_nothing(db):
    own = {"rekognition.job_tag": "reel-1"}
    job = probed(db, "a", tags=own | {"shelf": "a"})
    assert change(db, job, tags={}).tags == change(db, job, tags=own).tags == own
    for cause, refused in {
        "is for Rekognition's calls": {"tags": {"rekognition.job_tag": "other"}},
        "over 32 tags": {"tags": dict.fromkeys(map(str, range(32)), "")},
        "no result to review": {"review": "approved"},
    }.items():
        with pytest.raises(ConflictError, match=cause):
            change(db, job, name="b", **refused)
    assert listed(db, name="a", tags=own.items()) == ["a"]


def test_a_damaged_result_does_not_hold_up_the_other_listings(db):
    damaged, _ = (analysed(db, name, CREDITS) for name in "12")
    db.execute(update(ResultRow).values(body="{").where(ResultRow.job_id == damaged.id))
    listings.refresh_all(db)
    assert db.all(select(StaleListingRow)) == []


def test_what_an_earlier_release_stores_during_an_upgrade_is_caught_up_with(db):
    change(db, first := analysed(db, "1", CREDITS, video="a"), review="approved")
    second = probed(db, "old worker", "a")
    db.execute(delete(ListingRow).where(ListingRow.job_id == second.id))
    body = result(second, marker("end_credits", 70, 95)).model_dump_json()
    db.execute(insert(ResultRow).values(job_id=second.id, body=body))
    db.execute(update(JobRow).values(status="succeeded"))
    listings.refresh(db)
    assert listed(db, name="worker", has=["end_credits"]) == ["old worker"]
    assert reviews(db, first, second) == ["pending"] * 2
    assert db.all(select(StaleListingRow)) == []


def test_the_first_releases_jobs_get_their_listings_in_the_migration(new_url, tmp_path):
    with closing(sqlite3.connect(tmp_path / "stored.db")) as stored:
        stored.executescript((REPOSITORY / "tests/promises/stored/0003.sql").read_text())
    with Database(f"sqlite:///{tmp_path}/stored.db") as stored, Database(new_url()) as db:
        with stored.read() as source, db.write() as session:
            (config := _config()).attributes["connection"] = session.connection()
            command.upgrade(config, "0003")
            for name in ("jobs", "tags", "results", "corrections"):
                old, new = (
                    Table(name, MetaData(), autoload_with=each.connection())
                    for each in (source, session)
                )
                session.execute(insert(new), [row._asdict() for row in source.execute(select(old))])
        migrate(db)
        assert (listed(db, name="HAL"), listed(db, name="queue")) == (["half"], ["queued"])
        (done,) = job_list.page(db, JobFilter(has=["shot"], review="pending"), limit=9).jobs
        assert (done.name, done.summary.starts_s) == ("done", {"extra_scene": 50})
        change(db, done, review="approved")
        assert listed(db, "confidence", review="approved", tags=[("kept", "yes")]) == ["done"]
