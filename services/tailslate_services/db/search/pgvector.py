"""The table `picture_vectors`, a copy of `pictures` with an HNSW index, where there is pgvector.

It is outside the migrations, since the extension may be installed at any time. Housekeeping fills
it, and NumPy searches each block until then.
"""

import time
from collections.abc import Collection
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ARRAY,
    Double,
    Integer,
    Text,
    all_,
    bindparam,
    cast,
    column,
    func,
    literal,
    select,
    table,
    text,
    update,
)
from sqlalchemy.exc import NotSupportedError, ProgrammingError
from sqlalchemy.types import UserDefinedType

from tailslate.embeddings.frames import WIDTH, from_bytes
from tailslate.search.matrix import FRAMES_PER_HIT
from tailslate.search.ranking import Match, frame_match
from tailslate_services.db import jobs
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import PictureRow

# Version 0.8 added the iterative scans, without which a filter leaves too few rows.
_IS_AVAILABLE = """
    SELECT 1 FROM pg_available_extensions WHERE name = 'vector'
    AND string_to_array(coalesce(installed_version, default_version), '.')::int[] >= '{0,8}'
"""
INDEX = (
    "CREATE INDEX ix_picture_vectors_embedding ON picture_vectors"
    " USING hnsw (embedding halfvec_ip_ops)"
)
_SCHEMA = (
    "CREATE EXTENSION IF NOT EXISTS vector",
    f"""CREATE TABLE picture_vectors (
        block_id integer NOT NULL REFERENCES pictures ON DELETE CASCADE,
        start_s double precision NOT NULL,
        end_s double precision NOT NULL,
        embedding halfvec({WIDTH}) NOT NULL
    )""",
    "CREATE INDEX ix_picture_vectors_block_id ON picture_vectors (block_id)",
    INDEX,
)
_EXISTS = text("SELECT to_regclass('picture_vectors') IS NOT NULL")

# Up to this many vectors, comparing them all is about as quick as the index, and misses none.
_MAX_EXACT = 20_000
# The candidates that HNSW keeps. A text is far from every frame, so recall needs many.
_CANDIDATES = 1000
# A search is repeated without the jobs that it found, until it has this many or has run so often.
_ENOUGH_JOBS = 8
_MAX_ROUNDS = 3
# A pass of copying stops after this, so that it ends soon when the API is asked to stop.
_PASS_S = 5


class _HalfVector(UserDefinedType[str]):
    cache_ok = True

    def get_col_spec(self, **options: object) -> str:
        return "halfvec"


_VECTORS = table(
    "picture_vectors",
    column("block_id", Integer),
    column("start_s", Double),
    column("end_s", Double),
    column("embedding", _HalfVector()),
)


def set_up(db: Database) -> None:
    """Make the table if it is missing, PostgreSQL has the extension, and we may use it."""
    if db.is_sqlite:
        return
    with db.write() as session:
        if session.scalar(_EXISTS):
            return
        # The table was dropped, or restored to a server without the extension.
        session.execute(update(PictureRow).where(PictureRow.in_pgvector).values(in_pgvector=False))
        if session.scalar(text(_IS_AVAILABLE)):
            # Only a superuser may create the extension, and a managed server may refuse it to all.
            with suppress(ProgrammingError, NotSupportedError), session.begin_nested():
                for statement in _SCHEMA:
                    session.execute(text(statement))


def copy_blocks(db: Database) -> None:
    """Copy some of the blocks that the table lacks. Several processes may do so at once."""
    if db.is_sqlite:
        return
    waiting = select(PictureRow).where(PictureRow.in_pgvector.is_(False)).order_by(PictureRow.id)
    insert = _VECTORS.insert().values(embedding=cast(bindparam("vector"), _HalfVector()))
    deadline = time.monotonic() + _PASS_S
    while time.monotonic() < deadline:
        with db.write() as session:
            if not session.scalar(_EXISTS):
                return
            if not (block := session.scalar(waiting.limit(1).with_for_update(skip_locked=True))):
                return
            # One at a time, since on a large index a whole block could outlast the API's timeout.
            for start_s, end_s, vector in from_bytes(block.body).tolist():
                row = {"block_id": block.id, "start_s": start_s, "end_s": end_s}
                session.execute(insert, row | {"vector": _literal(vector)})
            block.in_pgvector = True


def find(
    db: Database,
    query: NDArray[np.float32],
    tags: jobs.Tags,
    hits: int,
    skipped_jobs: Collection[str] = (),
) -> list[Match]:
    if db.is_sqlite:
        return []
    wanted = [
        PictureRow.in_pgvector.is_(True),
        PictureRow.job_id != all_(literal(list(skipped_jobs), ARRAY(Text))),
        *jobs.has_tags(PictureRow.job_id, tags),
    ]
    distance = _VECTORS.c.embedding.op("<#>", return_type=Double)(
        cast(_literal(query), _HalfVector())
    )
    found: list[Match] = []
    with db.write() as session:  # Only for a transaction, to which the settings are local.
        if not (vectors := session.scalar(select(func.sum(PictureRow.frames)).where(*wanted))):
            return []
        session.execute(
            select(
                func.set_config("hnsw.ef_search", str(_CANDIDATES), True),
                func.set_config("hnsw.iterative_scan", "relaxed_order", True),
                func.set_config("hnsw.scan_mem_multiplier", "8", True),
            )
        )
        job_ids: set[str] = set()
        for _ in range(_MAX_ROUNDS):
            blocks = select(PictureRow.id).where(*wanted, PictureRow.job_id.not_in(job_ids))
            is_wanted = _VECTORS.c.block_id.in_(blocks)
            job_id = select(PictureRow.job_id).where(PictureRow.id == _VECTORS.c.block_id)
            rows = select(-distance, job_id.scalar_subquery(), _VECTORS.c.start_s, _VECTORS.c.end_s)
            if vectors <= _MAX_EXACT:  # The index cannot order by a sum.
                rows = rows.where(is_wanted).order_by(distance + 0)
            else:  # With IS TRUE, the planner filters the index's rows, and makes no join.
                rows = rows.where(is_wanted.is_(True)).order_by(distance)
            new = [frame_match(*row) for row in session.execute(rows.limit(FRAMES_PER_HIT * hits))]
            found += new
            job_ids |= {match.job_id for match in new}
            if len(new) < FRAMES_PER_HIT * hits or len(job_ids) >= min(hits, _ENOUGH_JOBS):
                break
    return found


def _literal(vector: NDArray[np.floating]) -> str:
    return f"[{','.join(f'{value:.5g}' for value in vector.tolist())}]"
