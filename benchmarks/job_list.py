"""A page of the job list at 100,000 jobs, beside the same page at 1,000.

python -m benchmarks.job_list sqlite
python -m benchmarks.job_list postgres

The jobs are stored as schema 0003 held them, so this also times the migration's backfill.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from statistics import median
from tempfile import TemporaryDirectory

from alembic import command
from sqlalchemy import insert, text, update

from benchmarks.cost.measure import verdict
from tailslate_services.db import job_list
from tailslate_services.db.engine import Database
from tailslate_services.db.job_list import JobFilter
from tailslate_services.db.migrate import _config, migrate
from tailslate_services.db.tables import JobRow, ListingRow, ResultRow, TagRow
from tests.analysis.exports.results import result_of
from tests.servers.postgres import postgres

SMALL, PAGE, RUNS, TARGET = 1000, 50, 15, 3
FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)
WORDS = ["night", "river", "summer", "ghost", "last", "empire", "garden", "winter", "road"]
QUERIES = {
    "no filter": ({}, "newest"),
    "the review queue": ({"review": "pending"}, "confidence"),
    "approved, least sure first": ({"review": "approved"}, "confidence"),
    "a common word": ({"name": "river"}, "newest"),
    "one title": ({"name": "zanzibar"}, "newest"),
    "no title": ({"name": "xylophone"}, "confidence"),
    "two letters, no title": ({"name": "qx"}, "newest"),
    "doubtful": ({"max_confidence": 0.8}, "newest"),
    "very doubtful": ({"max_confidence": 0.02}, "newest"),
    "with warnings": ({"has": ["warnings"]}, "newest"),
    "without credits": ({"lacks": ["end_credits"]}, "confidence"),
    "a type that none has": ({"has": ["slate"]}, "newest"),
    "the oldest": ({"created_before": FIRST_DAY + timedelta(hours=2)}, "newest"),
    "the oldest, least sure": ({"created_before": FIRST_DAY + timedelta(hours=2)}, "confidence"),
    "a tag": ({"tags": [("shelf", "3")], "review": "pending"}, "confidence"),
    "failed": ({"statuses": ["failed"]}, "newest"),
    "all at once": (
        {"name": "river", "review": "pending", "max_confidence": 0.9, "has": ["intro"]},
        "confidence",
    ),
}


def jobs(count: int) -> Iterator[tuple[dict, str | None]]:
    """A job a minute, with its result. One in 100 failed, and one title is called Zanzibar."""
    chance = random.Random(0)
    every = result_of(2400, ("intro", 0, 480), ("end_credits", 1900, 2400, {"final": True}))
    rest = {"uses": [], "pins": {}, "priority": 0, "max_wait_s": 0, "pipelines": {"credits": {}}}
    for number in range(count):
        id, created = f"{number:026x}", FIRST_DAY + timedelta(minutes=number)
        words = ["zanzibar"] if number == 7 else chance.sample(WORDS, 2)
        sure = {"confidence": round(chance.random() ** 0.25, 3)}
        kept = (
            m for m, share in zip(every.markers, (0.4, 0.9), strict=True) if chance.random() < share
        )
        found = {
            "video": every.video.model_copy(update={"fingerprint": id}),
            "markers": [marker.model_copy(update=sure) for marker in kept],
            "warnings": ["the file is cut short"] * (chance.random() < 0.02),
        }
        failed = number % 100 == 50
        row = rest | dict.fromkeys(("id", "source", "fingerprint", "request_digest"), id)
        row |= {
            "name": f"{' '.join(words).title()} {number}.mkv",
            "video": found["video"].model_dump(),
        }
        row |= {"created_at": created, "queued_at": created, "tags": {"shelf": str(number % 10)}}
        row["status"] = "failed" if failed else "succeeded"
        yield row, None if failed else every.model_copy(update=found).model_dump_json()


def fill(db: Database, count: int) -> None:
    rows = list(jobs(count))
    with db.write() as session:
        (config := _config()).attributes["connection"] = session.connection()
        command.upgrade(config, "0003")
    for at in range(0, count, SMALL):
        some = rows[at : at + SMALL]
        with db.write() as session:
            session.execute(insert(JobRow), [row for row, _ in some])
            tags = [
                {"job_id": r["id"], "key": "shelf", "value": r["tags"]["shelf"]} for r, _ in some
            ]
            session.execute(insert(TagRow), tags)
            results = [{"job_id": row["id"], "body": body} for row, body in some if body]
            session.execute(insert(ResultRow), results)
    began_s, began_cpu_s = time.perf_counter(), time.process_time()
    migrate(db)
    took_s, cpu_s = time.perf_counter() - began_s, time.process_time() - began_cpu_s
    print(f"{count} jobs: migrated in {took_s:.1f} s, with {cpu_s:.1f} CPU s in this process")
    # The team has worked through the doubtful titles among the older half.
    done = ListingRow.rank < 800, ListingRow.job_id < f"{count // 2:026x}"
    db.execute(update(ListingRow).where(*done).values(review="approved"))
    if not db.is_sqlite:  # Autovacuum would soon do this. Nothing does in SQLite.
        with db.read() as session:
            session.execute(text("VACUUM ANALYZE"))


def compare(small: Database, large: Database) -> bool:
    """A rare filter fills no page among 1,000 jobs, so a baseline is at least the plain page."""
    print(f"{'':28}{'small ms':>9}{'large ms':>9}{'ratio':>7}  jobs found")
    ratios, plain_ms = [], None
    for name, (filters, order) in QUERIES.items():
        times, found = ([], []), [0, 0]
        for _ in range(RUNS):
            for side, db in enumerate((small, large)):
                began_s = time.perf_counter()
                page = job_list.page(db, JobFilter(**filters), order=order, limit=PAGE)
                times[side].append(1000 * (time.perf_counter() - began_s))
                found[side] = len(page.jobs)
        small_ms, large_ms = map(min, times)
        plain_ms = plain_ms or small_ms
        ratios.append(large_ms / max(small_ms, plain_ms))
        print(f"{name:28}{small_ms:9.1f}{large_ms:9.1f}{ratios[-1]:7.1f}  {found[0]}, {found[1]}")
    print(f"median ratio: {median(ratios):.2f}")
    return verdict("highest ratio", max(ratios), TARGET)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("database", choices=["sqlite", "postgres"])
    parser.add_argument("--jobs", type=int, default=100_000)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        if arguments.database == "sqlite":
            folder = stack.enter_context(TemporaryDirectory())
            urls = [f"sqlite:///{folder}/{name}.db" for name in ("small", "large")]
        else:
            server = stack.enter_context(postgres())
            urls = [server.new_database(), server.new_database()]
        small, large = (stack.enter_context(Database(url)) for url in urls)
        fill(small, SMALL)
        fill(large, arguments.jobs)
        return not compare(small, large)


if __name__ == "__main__":
    sys.exit(main())
