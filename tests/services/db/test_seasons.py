"""Episodes joining a season, on SQLite and PostgreSQL. The tests stand in for workers."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import update

from tailslate.result import Work
from tailslate.seasons import with_parts
from tailslate_services.db import artefacts, corrections, jobs, retention
from tailslate_services.db.tables import ArtefactSweepRow, now
from tailslate_services.db.tasks import attempts
from tailslate_services.schemas.corrections import Correction, Mark
from tailslate_services.schemas.jobs import JobOptions
from tailslate_services.schemas.tasks import Comparison, Concluded, Episode, Planned, Probed
from tests.analysis.exports.results import result_of
from tests.services.db.test_jobs import (  # noqa: F401 (Some are fixtures.)
    SUBMISSION,
    db,
    do,
    pooler,
    queued_attempts,
    server,
    url,
)

# ruff: noqa: F811


def result_for(video):
    result = result_of(2400)
    return result.model_copy(
        update={"video": result.video.model_copy(update={"fingerprint": video})}
    )


def probed(db, video):
    options = JobOptions(pipelines=["series"], options={"series": {"series": "show"}})
    job = jobs.submit(db, replace(SUBMISSION, options=options, name=video, uses=[]))
    do(db, *queued_attempts(db, job), Probed("{}", result_for(video).video, Work(), Planned([])))
    return job


def compared(task):
    """Every intro lasts a second for each episode that the worker was given."""
    own = Episode(task.job_id, task.name, task.name, None, "key")
    videos = [episode.fingerprint for episode in (own, *task.season)]
    parts = {video: [("intro", 0.0, float(len(videos)), 1.0)] for video in videos}
    result = with_parts(result_for(task.name), "series", parts)
    return Concluded(result, Comparison("show", own, task.season, parts))


def conclude(db, job):
    """Returns how many attempts it took."""
    for count in range(20):
        if not (queued := queued_attempts(db, job)):
            return count
        attempts.finish(db, queued[0], compared(attempts.begin(db, queued[0], "worker")), 1)
    raise AssertionError("it never joined")


def intros(db, season):
    return [jobs.result(db, job.id)[1].markers[0].end_s for job in season]


def test_of_two_episodes_that_finish_at_once_one_compares_again(db):
    season = [probed(db, video) for video in "ab"]
    ids = [queued_attempts(db, job)[0] for job in season]
    outcomes = [compared(attempts.begin(db, each, "worker")) for each in ids]
    for attempt_id, outcome in zip(ids, outcomes, strict=True):
        attempts.finish(db, attempt_id, outcome, 1)
    assert [jobs.get(db, job.id).status for job in season] == ["succeeded", "running"]
    assert conclude(db, season[1]) == 1
    assert intros(db, season) == [2, 2]
    assert jobs.events(db, season[0].id, 0)[0][-1].type == "tailslate.job.revised"


def test_the_event_of_a_revision_keeps_a_correction(db):
    conclude(db, first := probed(db, "a"))
    was, wanted = Mark(start_s=0, end_s=1), Mark(start_s=0, end_s=30)
    moved = Correction(pipeline="series", type="intro", detected=was, corrected=wanted)
    corrections.put(db, first.id, [moved], 0)
    conclude(db, probed(db, "b"))
    revised = jobs.events(db, first.id, 0)[0][-1]
    assert revised.type == "tailslate.job.revised"
    assert [marker["end_s"] for marker in json.loads(revised.body)["data"]["markers"]] == [30]


def test_however_episodes_race_each_ends_up_compared_with_all(db):
    season = [probed(db, video) for video in "abcdefgh"]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda job: conclude(db, job), season))
    assert intros(db, season) == [8] * 8


def test_artefacts_go_with_the_videos_last_job_and_are_looked_for_once_more(db):
    expired, unfinished = probed(db, "a"), probed(db, "a")
    conclude(db, expired)
    deleted = []
    retention.delete_jobs(db, now() + timedelta(days=1))
    artefacts.sweep(db, deleted.append)
    assert deleted == []

    jobs.delete(db, unfinished.id)
    artefacts.sweep(db, deleted.append)
    artefacts.sweep(db, deleted.append)
    assert deleted == ["a"]
    db.execute(update(ArtefactSweepRow).values(due_at=now()))
    artefacts.sweep(db, deleted.append)
    assert deleted == ["a"] * 3


def test_artefacts_that_cannot_be_deleted_do_not_keep_the_others(db):
    deleted = set()

    def delete(video):
        if video == "a":
            raise PermissionError
        deleted.add(video)

    for video in "abc":
        jobs.delete(db, probed(db, video).id)
    for _ in range(60):
        with pytest.raises(PermissionError):
            artefacts.sweep(db, delete)
    assert deleted == {"b", "c"}
