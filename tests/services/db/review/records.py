"""Makes and reads the jobs that are reviewed. It stands in for workers."""

import json
from dataclasses import replace

from tailslate.result import Marker, Work, marker_times
from tailslate_services.db import job_edits, job_list, jobs
from tailslate_services.db.job_list import JobFilter
from tailslate_services.schemas.corrections import Correction, Mark
from tailslate_services.schemas.jobs import JobChange, JobOptions
from tailslate_services.schemas.tasks import Concluded, Planned, Probed
from tests.services.db import test_seasons as seasons
from tests.services.db.test_jobs import SUBMISSION, do, queued_attempts

PIPELINES = {"intro": "series", "shot": "shots", "speech": "speech"}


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
