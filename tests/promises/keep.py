"""Writes a small database as this release leaves it: python -m tests.promises.keep

Run it after adding a migration. The older files stay as they are.
"""

import re
import socket
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tailslate_services.client import Correction, Mark
from tests.promises.clip import clip
from tests.services.processes import service

with TemporaryDirectory() as scratch:
    folder, video = Path(scratch), Path(scratch, "clip.y4m")
    video.write_bytes(clip())
    with service("up", folder, workers=1, replicas=0, segment_s=30) as up:
        done = up.client.upload(video, name="done", pipelines=["shots"], tags={"kept": "yes"})
        up.markers(done)
        mark = Mark(start_s=50, end_s=55)
        added = Correction(pipeline="shots", type="extra_scene", corrected=mark)
        up.client.correct(done.id, [added], revision=0)
        up.client.set_pool("workers", policy={"minimum": 1, "maximum": 2})
        up.stop()
    with service("up", folder, workers=1, replicas=0, segment_s=2) as up:
        half = up.client.upload(video, name="half", pipelines=["shots"])
        next(e for e in up.client.events(half.id) if e.type == "tailslate.segment.completed")
        up.client.cancel(half.id)
        up.stop()
    with service("api", folder) as api:
        api.client.upload(video, name="queued", pipelines=["shots"])
        api.stop()

    with closing(sqlite3.connect(folder / "data" / "tailslate.db")) as database:
        (schema,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
        # An FTS5 table's rows are dumped twice. Only the copy in its shadow tables can be loaded.
        lines = (
            line for line in database.iterdump() if not re.match(r'INSERT INTO "\w+_terms"', line)
        )
        dump = "\n".join(lines).replace(f"'{socket.gethostname()}-", "'host-")
    dump = dump.replace(f'"{socket.gethostname()}-', '"host-')
    with (Path(__file__).parent / "stored" / f"{schema}.sql").open("x") as file:
        print(dump, file=file)
