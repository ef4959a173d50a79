"""Approving a video, and when that lapses."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete

from tailslate_services.db import corrections, jobs, truth
from tailslate_services.db.errors import ConflictError
from tailslate_services.db.job_list import JobFilter
from tailslate_services.db.tables import (
    ListingRow,
)
from tests.services.db import test_seasons as seasons
from tests.services.db.review.records import (
    CREDITS,
    analysed,
    change,
    conclude,
    events,
    marker,
    moved,
    probed,
    reviews,
)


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
