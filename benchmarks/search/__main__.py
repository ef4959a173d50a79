"""A search of pictures beside a bare NumPy scan, in SQLite or in pgvector.

python -m benchmarks.search numpy 100000
python -m benchmarks.search pgvector 30000 300000

It needs the embeddings that `python -m benchmarks.labels` keeps. The queries are the built-in
labels, whose embeddings ship, so no time goes on embedding them.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sqlalchemy import func, select, text, update

from benchmarks.cost.measure import family_cpu_s, verdict
from benchmarks.search import library
from tailslate.embeddings.frames import WIDTH, from_bytes
from tailslate.pipelines.labels.phrases import shipped
from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import migrate
from tailslate_services.db.search import pgvector
from tailslate_services.db.search.library import LibrarySearch
from tailslate_services.db.tables import PictureRow
from tests.servers.postgres import with_pgvector

QUERIES = {label: row.astype(np.float32) for label, row in list(shipped().items())[::2]}
TOP, PAGE = 10, 20
POSTGRES = ("-F", "-c", "shared_buffers=2GB", "-c", "maintenance_work_mem=2GB")
POSTGRES += ("-c", "max_parallel_maintenance_workers=0", "-c", "max_wal_size=8GB")


def timed(*searches: Callable[[str], object], cpu_s=time.process_time) -> list[tuple[float, float]]:
    """Each one's median milliseconds and mean CPU milliseconds. They take turns at each query."""
    times = np.zeros((len(searches), len(QUERIES), 2))
    for search in searches:
        search(next(iter(QUERIES)))
    for column, query in enumerate(QUERIES):
        for row, search in enumerate(searches):
            began_cpu_s, began_s = cpu_s(), time.perf_counter()
            search(query)
            times[row, column] = time.perf_counter() - began_s, cpu_s() - began_cpu_s
    return [(1000 * np.median(each[:, 0]), 1000 * each[:, 1].mean()) for each in times]


def scan(matrix: np.ndarray, query: str) -> np.ndarray:
    return np.argpartition(matrix @ QUERIES[query], -TOP)[-TOP:]


def fill(db: Database, real: Path, vectors: int) -> np.ndarray:
    migrate(db)
    videos = list(library.videos(real, vectors // library.FRAMES_PER_VIDEO))
    for number, frames in enumerate(videos):
        with db.write() as session:
            library.add(session, number, frames)
    return np.concatenate([frames["embedding"] for frames in videos], dtype=np.float32)


def in_numpy(real: Path, vectors: int) -> bool:
    with TemporaryDirectory() as folder, Database(f"sqlite:///{folder}/search.db") as db:
        matrix, search = fill(db, real, vectors), LibrarySearch(db, QUERIES.get)
        began_s = time.process_time()
        search.find(next(iter(QUERIES)), ["picture"], (), PAGE)
        print(f"{vectors} vectors: loaded in {time.process_time() - began_s:.2f} CPU s")
        bare, whole, tagged = timed(
            lambda query: scan(matrix, query),
            lambda query: search.find(query, ["picture", "text", "speech"], (), PAGE),
            lambda query: search.find(query, ["picture"], [("shelf", "0")], PAGE),
        )
    for name, (ms, cpu_ms) in {"bare scan": bare, "search": whole, "with a tag": tagged}.items():
        print(f"{name}: {ms:.1f} ms, {cpu_ms:.1f} CPU ms")
    return verdict("CPU time of a search over a bare scan", whole[1] / bare[1], 3)


def copy_all(db: Database) -> None:
    while db.first(select(PictureRow.id).where(PictureRow.in_pgvector.is_(False))):
        pgvector.copy_blocks(db)


def copy_in_bulk(db: Database) -> None:
    """As `copy_all`, but by COPY's binary format, in which each field follows its length."""
    fields = [("fields", ">i2"), ("a", ">i4"), ("block", ">i4"), ("b", ">i4"), ("start_s", ">f8")]
    fields += [("c", ">i4"), ("end_s", ">f8"), ("d", ">i4"), ("width", ">i2"), ("unused", ">i2")]
    row = np.dtype([*fields, ("embedding", ">f2", WIDTH)])
    with db.write() as session:
        session.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        blocks = session.execute(select(PictureRow.id, PictureRow.body)).all()
        cursor = session.connection().connection.cursor()
        with cursor.copy("COPY picture_vectors FROM STDIN (FORMAT binary)") as copy:
            copy.write(b"PGCOPY\n\xff\r\n\0" + bytes(8))
            for id, body in blocks:
                frames = from_bytes(body)
                rows = np.zeros(len(frames), row)
                rows[:] = (4, 4, id, 8, 0, 8, 0, 4 + 2 * WIDTH, WIDTH, 0, 0)
                for name in frames.dtype.names:
                    rows[name] = frames[name]
                copy.write(rows.tobytes())
            copy.write(b"\xff\xff")
        session.execute(update(PictureRow).values(in_pgvector=True))


def recall(db: Database, matrix: np.ndarray, shelf: str | None) -> tuple[float, float]:
    """The share of the ten best frames that are found, and of the very best ones."""
    rows = np.arange(len(matrix))
    if shelf:
        rows = rows[rows // library.FRAMES_PER_VIDEO % 10 == int(shelf)]
    best = np.argsort(-(matrix @ np.stack(list(QUERIES.values())).T)[rows], axis=0)[:TOP].T
    found = []
    for query, true in zip(QUERIES.values(), rows[best], strict=True):
        matches = pgvector.find(db, query, [("shelf", shelf)] if shelf else [], PAGE)
        got = [int(m.job_id) * library.FRAMES_PER_VIDEO + m.start_s / 5 for m in matches]
        found.append(np.isin(true, got))
    return np.mean(found), np.mean(found, axis=0)[0]


def in_pgvector(real: Path, vectors: int) -> bool:
    with with_pgvector(flags=POSTGRES) as server, Database(server.new_database()) as db:

        def cpu_s() -> float:
            return time.process_time() + family_cpu_s(server.process.pid)

        matrix = fill(db, real, vectors)
        # Building the index at once is several times quicker than adding to it.
        db.execute(text("DROP INDEX ix_picture_vectors_embedding"))
        copy_in_bulk(db)
        began_s = cpu_s()
        db.execute(text(pgvector.INDEX))
        built_s = cpu_s() - began_s
        db.execute(text("ANALYZE"))
        index, table, blocks = (
            db.first(select(func.pg_table_size(name))) / vectors
            for name in ("ix_picture_vectors_embedding", "picture_vectors", "pictures")
        )
        print(f"{vectors} vectors: the index was built in {built_s:.0f} CPU s")
        print(f"bytes a vector: index {index:.0f}, table {table:.0f}, blocks {blocks:.0f}")
        search = LibrarySearch(db, QUERIES.get)
        searches = {
            "bare scan": lambda query: scan(matrix, query),
            "search": lambda query: search.find(query, ["picture"], (), PAGE),
            "with a tag": lambda query: search.find(query, ["picture"], [("shelf", "0")], PAGE),
        }
        for name, (ms, cpu_ms) in zip(
            searches, timed(*searches.values(), cpu_s=cpu_s), strict=True
        ):
            print(f"{name}: {ms:.0f} ms, {cpu_ms:.0f} CPU ms")
        for name, shelf in (("recall", None), ("with a tag", "0")):
            top, first = recall(db, matrix, shelf)
            print(f"{name}: {top:.3f} of the top {TOP}, {first:.3f} of the best", flush=True)

        *_, more = library.videos(real, vectors // library.FRAMES_PER_VIDEO + 1)
        with db.write() as session:
            library.add(session, -1, more[:256])
        began_s = cpu_s()
        copy_all(db)
        print(f"adding a vector: {(cpu_s() - began_s) / 0.256:.1f} CPU ms", flush=True)
    return True


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("where", choices=["numpy", "pgvector"])
    parser.add_argument("vectors", type=int, nargs="+")
    parser.add_argument("--kept", type=Path, default=Path("build/labels"))
    args = parser.parse_args()
    measure = in_numpy if args.where == "numpy" else in_pgvector
    met = [measure(args.kept, vectors) for vectors in args.vectors]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
