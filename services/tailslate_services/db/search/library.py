"""Searches all jobs: their pictures, their on-screen text and their speech."""

from collections.abc import Callable, Collection
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from tailslate.search.passages import Kind
from tailslate.search.ranking import Place, page
from tailslate_services.db import jobs
from tailslate_services.db.engine import Database
from tailslate_services.db.search import passages, pgvector, pictures
from tailslate_services.db.tables import JobRow
from tailslate_services.schemas.search import Hit


class LibrarySearch:
    """`embed` gives a query's embedding. It is called only if there are pictures to search."""

    def __init__(self, db: Database, embed: Callable[[str], NDArray[np.float32]]) -> None:
        self._db, self._embed = db, embed
        self._in_memory = pictures.InMemory(db)

    def find(self, query: str, places: Collection[Place], tags: jobs.Tags, limit: int) -> list[Hit]:
        db = self._db
        kinds = [kind for kind in get_args(Kind) if kind in places]
        matches = list(passages.find(db, query, kinds, tags, limit))
        if "picture" in places and pictures.exist(db, tags):
            vector, repeats = self._embed(query), pictures.repeats(db, tags)
            # In this order, a block that moves to pgvector meanwhile is found twice, not missed.
            matches += self._in_memory.find(vector, tags, limit, repeats)
            matches += pgvector.find(db, vector, tags, limit, repeats)
        about = select(JobRow.id, JobRow.name, JobRow.fingerprint)
        with db.read() as session:
            rows = session.execute(about.where(JobRow.id.in_({m.job_id for m in matches}))).all()
        names = {row.id: row.name for row in rows}
        return [
            Hit(
                job_id=hit.job_id,
                name=names[hit.job_id],
                start_s=round(hit.start_s, 3),
                end_s=round(hit.end_s, 3),
                in_=hit.place,
                score=round(hit.score, 4),
                text=hit.text,
            )
            for hit in page(matches, {row.id: row.fingerprint for row in rows}, limit)
        ]
