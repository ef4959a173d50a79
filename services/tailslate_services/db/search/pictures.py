"""Storing a job's embeddings, and searching with NumPy those that pgvector does not have."""

import threading
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from tailslate.embeddings.frames import from_bytes
from tailslate.search.matrix import Matrix
from tailslate.search.ranking import Match
from tailslate_services.db import jobs
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import JobRow, PictureRow

# pgvector takes a block in one transaction, for which a deletion of its job waits.
_BLOCK_FRAMES = 256
_BLOCKS_PER_READ = 32


def add(session: Session, job_id: str, artefact: bytes) -> None:
    frames = from_bytes(artefact)
    blocks = (frames[at : at + _BLOCK_FRAMES] for at in range(0, len(frames), _BLOCK_FRAMES))
    session.add_all(PictureRow(job_id=job_id, frames=len(b), body=b.tobytes()) for b in blocks)


def exist(db: Database, tags: jobs.Tags) -> bool:
    return bool(db.first(select(PictureRow.id).where(*jobs.has_tags(PictureRow.job_id, tags))))


def repeats(db: Database, tags: jobs.Tags) -> set[str]:
    """All but one of each video's jobs. The one with the most frames stays, then the newest."""
    place = func.row_number().over(
        partition_by=JobRow.fingerprint,
        order_by=(func.sum(PictureRow.frames).desc(), JobRow.id.desc()),
    )
    ranked = (
        select(JobRow.id, place.label("place"))
        .join_from(PictureRow, JobRow)
        .where(*jobs.has_tags(JobRow.id, tags))
        .group_by(JobRow.id)
        .subquery()
    )
    return set(db.all(select(ranked.c.id).where(ranked.c.place > 1)))


class InMemory:
    """This process's copy of the embeddings. Each search first catches up with the database."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._matrix = Matrix()
        self._lock = threading.Lock()

    def find(
        self, query: NDArray[np.float32], tags: jobs.Tags, hits: int, skipped_jobs: Collection[str]
    ) -> list[Match]:
        tagged = select(JobRow.id).where(*jobs.has_tags(JobRow.id, tags))
        with self._lock:
            self._catch_up()
            among = set(self._matrix.jobs).difference(skipped_jobs)
            if tags and among:
                among.intersection_update(self._db.all(tagged))
            return self._matrix.nearest(query, hits, among)

    def _catch_up(self) -> None:
        matrix, ours = self._matrix, PictureRow.in_pgvector.is_(False)
        with self._db.read() as session:
            # Ids only grow, so blocks that come and go change their count or their sum.
            summary = select(func.count(), func.coalesce(func.sum(PictureRow.id), 0)).where(ours)
            if session.execute(summary).one() == (len(matrix.blocks), sum(matrix.blocks)):
                return
            listing = session.execute(select(PictureRow.id, PictureRow.frames).where(ours))
            sizes = {id: frames for id, frames in listing}  # noqa: C416
            matrix.remove(matrix.blocks - sizes.keys())
            new = sorted(sizes.keys() - matrix.blocks)
            matrix.reserve(sum(sizes[id] for id in new))
            for at in range(0, len(new), _BLOCKS_PER_READ):
                blocks = select(PictureRow.id, PictureRow.job_id, PictureRow.body)
                some = blocks.where(PictureRow.id.in_(new[at : at + _BLOCKS_PER_READ]))
                for id, job_id, body in session.execute(some):
                    matrix.add(id, job_id, from_bytes(body))
