"""A job's tasks, read back to show where its time went."""

import json

from sqlalchemy import select

from tailslate.engine.segments import Segment
from tailslate.video import Video
from tailslate_services.db.engine import Database
from tailslate_services.db.lifecycle import incomplete_count, job_row, probe_output
from tailslate_services.db.tables import TaskRow
from tailslate_services.schemas.trace import Task, TaskPage


def page(db: Database, job_id: str, *, after: int, limit: int) -> TaskPage:
    later = select(TaskRow).where(TaskRow.job_id == job_id, TaskRow.number > after)
    with db.read() as session:
        job_row(session, job_id)
        rows = session.scalars(later.order_by(TaskRow.number).limit(limit + 1)).all()
        probe = probe_output(session, job_id)  # After the rows, so that it is there for any scan.
    video = Video.model_validate(json.loads(probe)["video"]) if probe else None
    return TaskPage(
        tasks=[_describe(row, video) for row in rows[:limit]],
        next=str(rows[limit - 1].number) if len(rows) > limit else None,
    )


def _describe(row: TaskRow, video: Video | None) -> Task:
    task = Task(
        number=row.number,
        kind=row.kind,
        state=row.state,
        attempts=incomplete_count(row) + (row.state in {"running", "done"}),
        worker=row.worker,
        created_at=row.created_at,
        started_at=row.started_at,
        finished_at=row.finished_at,
        read_s=row.read_s,
        decode_s=row.decode_s,
        inference_wait_s=row.inference_wait_s,
        incomplete_attempts=row.incomplete_attempts or [],
    )
    if not (row.segment and video):
        return task
    segment = Segment.model_validate_json(row.segment)
    return task.model_copy(
        update={
            "round": segment.round,
            "start_s": round(video.seconds(segment.span.start), 3),
            "end_s": round(video.seconds(segment.span.end), 3),
            "pipelines": segment.pipelines,
        }
    )
