"""Listing, editing and approving jobs, on SQLite and PostgreSQL. The tests stand in for workers."""

import json
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from alembic import command
from sqlalchemy import MetaData, Table, delete, insert, select, update

from tailslate.evaluation.approved import truth_spans
from tailslate.evaluation.scoring import score
from tailslate.evaluation.truth import read_truth
from tailslate.result import Marker, Work, marker_times
from tailslate_services.db import corrections, job_edits, job_list, jobs, listings, truth
from tailslate_services.db.engine import Database
from tailslate_services.db.errors import ConflictError
from tailslate_services.db.job_list import JobFilter
from tailslate_services.db.migrate import _config, migrate
from tailslate_services.db.search.library import LibrarySearch
from tailslate_services.db.tables import (
    ApprovalRow,
    CorrectionsRow,
    EpisodeRow,
    JobRow,
    ListingRow,
    ResultRow,
    StaleListingRow,
)
from tailslate_services.schemas.corrections import Correction, Mark
from tailslate_services.schemas.jobs import JobChange, JobOptions
from tailslate_services.schemas.tasks import Concluded, Planned, Probed
from tests.servers.postgres import postgres
from tests.services.db import test_seasons as seasons
from tests.services.db.test_jobs import SUBMISSION, do, queued_attempts
from tests.services.processes import REPOSITORY

PIPELINES = {"intro": "series", "shot": "shots", "speech": "speech"}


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


def marker(type, start_s, end_s, confidence=0.9, **attributes):
    times, pipeline = marker_times(start_s, end_s, 24), PIPELINES.get(type, "credits")
    return Marker(
        pipeline=pipeline, type=type, confidence=confidence, attributes=attributes, **times
    )


CREDITS = marker("end_credits", 80, 95, final=True)


def probed(db, name, video=None, pipelines=("credits",), tags=None):
    """The video lasts 100 s."""
    options = JobOptions(pipelines=list(pipelines), tags=tags or {})
    source = jobs.JobSource(f"/films/{name}", f"/films/{name}")
    job = jobs.submit(db, replace(SUBMISSION, source=source, options=options, name=name, uses=[]))
    summary = seasons.result_for(video or name).video
    do(db, *queued_attempts(db, job), Probed("{}", summary, Work(), Planned([])))
    return jobs.get(db, job.id)


def result(job, *markers, warnings=()):
    found = {"markers": list(markers), "warnings": list(warnings)}
    return seasons.result_for(job.video.fingerprint).model_copy(update=found)


def conclude(db, job, *markers, warnings=()):
    do(db, *queued_attempts(db, job), Concluded(result(job, *markers, warnings=warnings)))
    return jobs.get(db, job.id)


def analysed(db, name, *markers, warnings=(), **about):
    return conclude(db, probed(db, name, **about), *markers, warnings=warnings)


def change(db, job, **fields):
    return job_edits.change(db, job.id, JobChange(**fields))


def listed(db, order="newest", limit=50, **filters):
    """All pages."""
    found, cursor = [], None
    while cursor or not found:
        page = job_list.page(db, JobFilter(**filters), order=order, cursor=cursor, limit=limit)
        found += page.jobs
        if not (cursor := page.next):
            break
    return [job.name for job in found]


def reviews(db, *these):
    return [jobs.get(db, job.id).review for job in these]


def events(db, job, type):
    rows = jobs.events(db, job.id, 0)[0]
    return [json.loads(row.body)["data"] for row in rows if row.type.endswith(f".{type}")]


def moved(start_s, **attributes):
    was, now = Mark(start_s=80, end_s=95), Mark(start_s=start_s, end_s=95, attributes=attributes)
    return [Correction(pipeline="credits", type="end_credits", detected=was, corrected=now)]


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


def test_approval_belongs_to_the_video_and_outlives_its_jobs(db):
    first, second = (analysed(db, name, CREDITS, video="a") for name in "12")
    wider = analysed(db, "3", CREDITS, video="a", pipelines=["credits", "shots"])
    other = analysed(db, "4", CREDITS)
    for _ in range(2):
        change(db, first, review="approved")
    assert reviews(db, first, second, wider, other) == ["approved"] * 2 + ["pending"] * 2
    (event,) = events(db, first, "reviewed")
    assert (event["fingerprint"], event["review"], event["lapsed"]) == ("a", "approved", False)

    for job in (first, second):
        jobs.delete(db, job.id)
    less_sure = CREDITS.model_copy(update={"confidence": 0.1})
    again = analysed(db, "5", less_sure, video="a", pipelines=["credits", "index"])
    assert again.review == "approved"
    assert change(db, again, review="pending").review == "pending"


@pytest.mark.parametrize(
    "found",
    [
        [marker("end_credits", 81, 95, final=True)],
        [marker("end_credits", 80, 95, final=False)],
        [CREDITS, marker("extra_scene", 96, 99)],
        [],
    ],
    ids=["moved", "not final", "one more", "gone"],
)
def test_approval_lapses_when_a_new_analysis_changes_the_markers(db, found):
    change(db, first := analysed(db, "1", CREDITS, video="a"), review="approved")
    second = analysed(db, "2", *found, video="a")
    assert reviews(db, first, second) == ["pending"] * 2
    assert [(e["review"], e["lapsed"]) for e in events(db, second, "reviewed")] == [
        ("pending", True)
    ]
    last = [row.type for row in jobs.events(db, second.id, 0)[0][-2:]]
    assert last == ["tailslate.video.reviewed", "tailslate.job.succeeded"]


def test_approval_holds_through_a_correction_and_where_that_fixes_the_marker(db):
    change(db, first := analysed(db, "1", CREDITS, video="a"), review="approved")
    corrections.put(db, first.id, moved(82), 0)
    second = analysed(db, "2", marker("end_credits", 78, 95), video="a")
    assert reviews(db, first, second) == ["approved"] * 2


def test_an_outdated_job_cannot_approve_markers_that_it_does_not_show(db):
    old = analysed(db, "1", CREDITS, video="a", pipelines=["credits", "shots"])
    new = analysed(db, "2", marker("end_credits", 70, 95), video="a")
    with pytest.raises(ConflictError, match=f"other credits markers; review job {new.id}"):
        change(db, old, review="approved")
    for job in (new, old):
        change(db, job, review="approved")
    db.execute(delete(ListingRow).where(ListingRow.job_id == old.id))
    change(db, old, name="made again, which is no analysis")
    assert reviews(db, old, new) == ["approved"] * 2
    assert truth.approved_titles(db, JobFilter())[0].spans[0].start_s == 70


def test_a_damaged_result_does_not_hold_up_the_other_listings(db):
    damaged, _ = (analysed(db, name, CREDITS) for name in "12")
    db.execute(update(ResultRow).values(body="{").where(ResultRow.job_id == damaged.id))
    listings.refresh_all(db)
    assert db.all(select(StaleListingRow)) == []


def test_two_videos_of_one_name_have_a_file_each_in_the_truth(db):
    both = [analysed(db, "film.mp4", CREDITS, video=video) for video in "ab"]
    for job in both:
        change(db, job, review="approved")
    files = {title.file for title in truth.approved_titles(db, JobFilter())}
    assert files == {f"{job.id}/film.mp4" for job in both}


def test_approval_lapses_when_another_episode_revises_the_result(db):
    seasons.conclude(db, first := seasons.probed(db, "a"))
    change(db, first, review="approved")
    seasons.conclude(db, seasons.probed(db, "b"))
    assert reviews(db, first) == ["pending"]
    assert events(db, first, "reviewed")[-1]["lapsed"]


def test_however_approvals_and_analyses_race_all_of_a_videos_jobs_agree(db):
    done = [analysed(db, name, CREDITS, video="a") for name in "123"]
    running = [probed(db, name, "a") for name in "456"]
    with ThreadPoolExecutor(6) as threads:
        work = [threads.submit(change, db, job, review="approved") for job in done]
        work += [threads.submit(conclude, db, job, CREDITS) for job in running]
    assert reviews(db, *(each.result() for each in work)) == ["approved"] * 6
    assert sum(len(events(db, job, "reviewed")) for job in done) == 1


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


def test_the_truth_has_each_approved_video_once_with_its_corrections(db, monkeypatch, tmp_path):
    monkeypatch.setattr(truth, "_JOBS_PER_READ", 2)
    approved = [
        analysed(db, "old", CREDITS, video="a"),
        analysed(db, "none", tags={"shelf": "b"}),
        analysed(db, "only shots", pipelines=["shots"]),
        analysed(db, "new", CREDITS, video="a"),
    ]
    analysed(db, "pending", CREDITS)
    for job in approved:
        change(db, job, review="approved")
    corrections.put(db, approved[0].id, moved(82, final=True), 0)
    exported = [title.model_dump() for title in truth.approved_titles(db, JobFilter())]
    (tmp_path / "truth.json").write_text(json.dumps(exported))
    titles = read_truth(tmp_path / "truth.json")
    assert {t.file: [tuple(dict(span).values()) for span in t.spans] for t in titles} == {
        "/films/new": [("end_credits", 82, 95), ("either", 95, 100)],
        "/films/none": [],
    }
    assert [t.id for t in truth.approved_titles(db, JobFilter(tags=[("shelf", "b")]))] == ["none"]


@pytest.mark.parametrize(
    "found",
    [
        [CREDITS],
        [marker("end_credits", 60, 70), marker("extra_scene", 71, 79), CREDITS],
        [marker("end_credits", 60, 85), CREDITS],
    ],
    ids=["final", "a scene", "overlapping"],
)
def test_approved_markers_score_no_fault_against_their_own_truth(found):
    assert score(truth_spans(found, 100), found, 100).faults == []
    assert "start" in score(truth_spans(found, 100), [marker("end_credits", 9, 95)], 100).faults
