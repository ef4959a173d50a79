"""Searching SQLite, PostgreSQL, and pgvector behind PgBouncer. The tests stand in for workers."""

import subprocess
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
from alembic import command
from sqlalchemy import event, func, select, text

from tailslate.embeddings.frames import FRAME, WIDTH
from tailslate.result import Marker, Work, marker_times
from tailslate_services.db import corrections, job_list, jobs, lifecycle
from tailslate_services.db.engine import Database
from tailslate_services.db.migrate import _config, migrate
from tailslate_services.db.search import passages, pgvector
from tailslate_services.db.search.library import LibrarySearch
from tailslate_services.db.tables import PictureRow, StalePassagesRow
from tailslate_services.db.tasks import attempts
from tailslate_services.schemas.corrections import Correction, Mark
from tailslate_services.schemas.jobs import JobOptions
from tailslate_services.schemas.tasks import Concluded, Planned, Probed
from tests.servers.pgbouncer import pgbouncer
from tests.servers.postgres import postgres, with_pgvector
from tests.services.db.test_jobs import SUBMISSION, do, queued_attempts
from tests.services.db.test_seasons import result_for

EVERYWHERE = ("picture", "text", "speech")
QUERY = np.eye(WIDTH, dtype=np.float32)[0]


@pytest.fixture(scope="module")
def pgvector_server():
    with with_pgvector() as server:
        yield server


@pytest.fixture(
    scope="module", params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow), "pgvector"]
)
def database(request, tmp_path_factory):
    with ExitStack() as stack:
        if request.param == "sqlite":
            url = f"sqlite:///{tmp_path_factory.mktemp('search')}/test.db"
        elif request.param == "postgres":
            url = stack.enter_context(postgres()).new_database()
        else:
            server = request.getfixturevalue("pgvector_server")
            url = stack.enter_context(pgbouncer(server)).new_database()
        database = stack.enter_context(Database(url))
        migrate(database)
        yield database


only_pgvector = pytest.mark.parametrize("database", ["pgvector"], indirect=True)


@pytest.fixture
def db(database):
    yield database
    for job in job_list.page(database, limit=500).jobs:
        jobs.delete(database, job.id)


@pytest.fixture
def find(db):
    search = LibrarySearch(db, lambda query: QUERY)

    def find(query="", places=EVERYWHERE, limit=20, **tags):
        hits = search.find(query, places, tags.items(), limit)
        return [(hit.name, hit.start_s, hit.end_s) for hit in hits]

    return find


def line(kind, start_s, end_s, words):
    times = marker_times(start_s, end_s, 24)
    return Marker(pipeline=kind, type=kind, confidence=1, attributes={"text": words}, **times)


def pictures(cosines, seed=0):
    """A frame every 5 s, each with this cosine to the query."""
    frames = np.zeros(len(cosines), FRAME)
    frames["start_s"] = 5 * np.arange(len(frames))
    frames["end_s"] = frames["start_s"] + 5
    frames["embedding"][:, 1:9] = np.random.default_rng(seed).normal(size=(len(frames), 8)) / 30
    frames["embedding"][:, 0] = cosines
    return frames.tobytes()


def probed(db, name, video=None, **tags):
    options = JobOptions(pipelines=["index", "text", "speech"], tags=tags)
    job = jobs.submit(db, replace(SUBMISSION, options=options, name=name, uses=[]))
    summary = result_for(video or name).video
    do(db, *queued_attempts(db, job), Probed("{}", summary, Work(), Planned([])))
    return jobs.get(db, job.id)


def conclude(db, job, *markers, embeddings=b""):
    result = result_for(job.video.fingerprint).model_copy(update={"markers": list(markers)})
    do(db, *queued_attempts(db, job), Concluded(result, embeddings=embeddings))
    return job


def renamed(old, new):
    marks = (Mark(start_s=1, end_s=2, attributes={"text": words}) for words in (old, new))
    return Correction(pipeline="text", type="text", detected=next(marks), corrected=next(marks))


def test_words_are_found_in_any_script_whatever_their_case_and_accents(db, find):
    lines = {
        "ZOË O\N{RIGHT SINGLE QUOTATION MARK}Brien": ["zoe", "Zoë o'brien", "brien zoe"],
        "導演是宮崎駿先生": ["宮崎駿", "駿", "先生 導演"],
        "きょうはドラゴンを見ました。": ["ドラゴン", "ﾄﾞﾗｺﾞﾝを見", "ました"],
        "Straße 12, ПРИВЕТ": ["strasse", "привет", "12"],
        "第3話Python入門": ["python", "第3話"],
        "नमस्ते दुनिया": ["दुनिया"],
        "TonRoosendaal": ["Ton Roosendaal"],
    }
    markers = [line("text", 10 * n, 10 * n + 1, words) for n, words in enumerate(lines)]
    conclude(db, probed(db, "a"), *markers)
    for marker, queries in zip(markers, lines.values(), strict=True):
        for query in queries:
            assert find(query) == [("a", marker.start_s, marker.end_s)], query
    for query in ("駿宮", "トラコン", "zo", "दुन"):
        assert find(query) == [], query
    assert find("zoe", ["speech"]) == []


def test_a_query_and_a_passage_are_only_text(db, find):
    odd = [line("text", 9, 10, "x" * 9000), line("text", 19, 20, None)]
    conclude(db, probed(db, "a"), line("speech", 1, 2, "cats AND\x00dogs, or 'near' it"), *odd)
    for query in ('"cats', "cats*", "-cats", "!cats & (dogs", "AND", "NEAR(", "cats:*", "\x00it\\"):
        assert find(query) == [("a", 1, 2)], query
    for query in ("cats OR mice", "cats NOT mice", "cats | mice", "cat*", "%", "_", "'; --", '""'):
        assert find(query) == [], query
    assert find("x" * 500) == [("a", 9, 10)]


def test_a_spoken_line_is_found_across_a_break_and_with_a_word_wrong(db, find):
    said = ["What brings you to the land", "of the gatekeepers?", "I am searching.", "Searching!"]
    markers = [line("speech", 2 * n, 2 * n + 2, words) for n, words in enumerate(said)]
    conclude(db, probed(db, "a"), *markers)
    conclude(db, probed(db, "b"), line("speech", 0, 2, "The gatekeepers of the land"))
    assert find("land of the gatekeepers") == [("a", 0, 4), ("b", 0, 2)]
    assert find("of the gatekeepers")[0] == ("a", 2, 4)
    assert find("what brings me to the land") == [("a", 0, 2)]
    assert find("searching") == [("a", 4, 8)]


def test_a_video_with_many_matches_hides_no_other(db, find):
    many = [line("speech", 5 * n, 5 * n + 1, "Run!") for n in range(100)]
    conclude(db, probed(db, "a"), *many, embeddings=pictures([0.2, 0] * 150))
    conclude(db, probed(db, "b"), line("speech", 0, 1, "We had to run"), embeddings=pictures([0.1]))
    for _ in range(2):
        for place in ("speech", "picture"):
            assert [name for name, *_ in find("run", [place], limit=4)] == [*"aaab"]
        pgvector.copy_blocks(db)


def test_many_jobs_of_one_video_hide_no_other(db, find, monkeypatch):
    def add(name, video, cosines, words, **tags):
        job = probed(db, name, video, **tags)
        conclude(db, job, line("speech", 0, 1, words), embeddings=pictures(cosines))

    monkeypatch.setattr(passages, "_PASSAGES_PER_HIT", 1)
    add("other", "b", [0.1], "We had to run")
    add("finest", "a", [0.2, 0] * 9, "Run!")
    for n in range(2):
        add(str(n), "a", [0.2, 0] * 8, "Run!", again="yes")
    for _ in range(2):
        assert find("run", ["speech"], limit=2) == [("1", 0, 1), ("other", 0, 1)]
        assert [name for name, *_ in find(limit=2)] == ["finest", "other"]
        assert [name for name, *_ in find(limit=1, again="yes")] == ["1"]
        pgvector.copy_blocks(db)


def test_tags_filter_and_a_deleted_job_is_forgotten(db, find):
    def add(name, cosines, **tags):
        job = probed(db, name, **tags)
        return conclude(db, job, line("text", 50, 51, "Fin"), embeddings=pictures(cosines))

    first = add("a", [0, 0.15, 0.148, 0], team="x", year="1")
    add("b", [0.12], team="x")
    pgvector.copy_blocks(db)
    add("c", [0.1], team="y")  # Where there is pgvector, NumPy still has this one.
    assert find() == [("a", 5, 15), ("b", 0, 5), ("c", 0, 5)]
    assert find("fin", team="x", year="1") == [("a", 5, 15), ("a", 50, 51)]
    assert (find(team="y"), find("fin", team="z")) == ([("c", 0, 5)], [])

    jobs.delete(db, first.id)
    add("d", [0.11])
    assert find() == [("b", 0, 5), ("d", 0, 5), ("c", 0, 5)]
    assert sorted(name for name, *_ in find("fin", ["text"])) == [*"bcd"]
    with db.read() as session:
        assert session.scalar(text("SELECT count(*) FROM passage_terms")) == 3


def test_corrections_reach_every_job_of_the_video(db, find):
    misread = line("text", 1, 2, "lngrid")
    first = conclude(db, probed(db, "1", "film", n="1"), misread)
    conclude(db, probed(db, "2", "film", n="2"), misread)
    corrections.put(db, first.id, [renamed("lngrid", "Ingrid")], revision=0)
    conclude(db, probed(db, "3", "film", n="3"), misread)
    assert [find("ingrid", n=n) for n in "123"] == [[(n, 1, 2)] for n in "123"]
    assert (find("ingrid"), find("lngrid")) == ([("3", 1, 2)], [])
    corrections.put(db, first.id, [], revision=1)
    assert (find("ingrid"), find("lngrid")) == ([], [("3", 1, 2)])


def test_a_correction_made_while_a_job_concludes_is_caught_up_with(db, find, monkeypatch):
    def prepare_then_correct(*arguments):
        prepared = prepare(*arguments)
        corrections.put(db, first.id, [renamed("Jon", "John")], revision=0)
        return prepared

    first = conclude(db, probed(db, "1", "raced"), line("text", 1, 2, "Jon"))
    jobs.delete(db, (gone := probed(db, "gone", "raced")).id)
    db.execute(StalePassagesRow.__table__.insert().values(job_id=gone.id))
    prepare = attempts.prepare_result
    monkeypatch.setattr(attempts, "prepare_result", prepare_then_correct)
    conclude(db, probed(db, "2", "raced"), line("text", 1, 2, "Jon"))
    assert find("jon") == [("2", 1, 2)]
    passages.refresh(db)
    assert (find("jon"), find("john")) == ([], [("2", 1, 2)])
    assert db.all(select(StalePassagesRow.job_id)) == []


def test_text_from_before_the_migration_becomes_searchable(tmp_path, monkeypatch):
    with Database(f"sqlite:///{tmp_path}/test.db") as db:
        with db.write() as session:
            (config := _config()).attributes["connection"] = session.connection()
            command.upgrade(config, "0006")
        db.queue.migrate()
        with monkeypatch.context() as earlier_release:
            for later in ("search.passages.add", "listings.add", "listings.record_results"):
                earlier_release.setattr(f"tailslate_services.db.{later}", lambda *arguments: None)
            earlier_release.setattr(lifecycle, "listing_of", lambda *arguments: None)
            conclude(db, probed(db, "old"), line("text", 1, 2, "The End"))
        migrate(db)
        passages.refresh(db)
        [hit] = LibrarySearch(db, None).find("end", EVERYWHERE, (), 5)
    assert (hit.name, hit.in_, hit.text) == ("old", "text", "The End")


def left_to_numpy(db):
    return db.first(select(func.count()).where(PictureRow.in_pgvector.is_(False)))


@only_pgvector
def test_the_hnsw_index_gives_what_numpy_gives(db, find, monkeypatch):
    db.execute(text("TRUNCATE picture_vectors"))  # Deleted rows stay in the index, and cost recall.
    for n in range(6):
        cosines = np.random.default_rng(n).uniform(0, 0.1, 60)
        conclude(db, probed(db, str(n), odd=str(n % 2)), embeddings=pictures(cosines, n))
    expected = [find(limit=5), find(limit=3, odd="1")]
    pgvector.copy_blocks(db)
    assert left_to_numpy(db) == 0

    def explain(connection, cursor, statement, parameters, *others):
        if "<#>" in statement:
            cursor.execute("SET LOCAL enable_seqscan = off")  # As it is for a large table.
            plans.append(str(cursor.execute(f"EXPLAIN {statement}", parameters).fetchall()))

    plans = []
    monkeypatch.setattr(pgvector, "_MAX_EXACT", 0)
    event.listen(db.engine, "before_cursor_execute", explain)
    found = [find(limit=5), find(limit=3, odd="1")]
    event.remove(db.engine, "before_cursor_execute", explain)
    assert found == expected
    assert {"ix_picture_vectors_embedding" in plan for plan in plans} == {True}


@only_pgvector
def test_the_extension_may_come_and_go(db, find):
    conclude(db, probed(db, "a"), embeddings=pictures([0.1]))
    pgvector.copy_blocks(db)
    db.execute(text("DROP TABLE picture_vectors; DROP EXTENSION vector"))
    db.execute(text("CREATE ROLE plain LOGIN; GRANT ALL ON SCHEMA public TO plain"))
    db.execute(text("GRANT ALL ON pictures TO plain"))

    def without_rights(connection):
        connection.exec_driver_sql("SET LOCAL ROLE plain")

    event.listen(db.engine, "begin", without_rights)
    pgvector.set_up(db)
    event.remove(db.engine, "begin", without_rights)
    pgvector.copy_blocks(db)
    assert (left_to_numpy(db), find()) == (1, [("a", 0, 5)])

    migrate(db)
    pgvector.copy_blocks(db)
    assert (left_to_numpy(db), find()) == (0, [("a", 0, 5)])


def test_a_server_that_lists_the_extension_but_refuses_it_is_migrated(pgvector_server):
    with Database(pgvector_server.new_database()) as db:
        refusal = """
            CREATE FUNCTION refuse() RETURNS event_trigger LANGUAGE plpgsql
            AS 'BEGIN RAISE feature_not_supported; END';
            CREATE EVENT TRIGGER allow_list ON ddl_command_start WHEN tag IN ('CREATE EXTENSION')
            EXECUTE FUNCTION refuse()
        """
        db.execute(text(refusal))
        migrate(db)
        conclude(db, probed(db, "a"), embeddings=pictures([0.1]))
        pgvector.copy_blocks(db)
        assert left_to_numpy(db) == 1


def test_a_plain_role_restores_a_backup_as_the_manual_says(pgvector_server, tmp_path):
    def call(program, *arguments):
        subprocess.run([pgvector_server.programs / program, *arguments], check=True, timeout=120)

    old, new = pgvector_server.new_database(), pgvector_server.new_database()
    with Database(old) as db:
        migrate(db)
        conclude(db, probed(db, "a"), embeddings=pictures([0.1]))
        pgvector.copy_blocks(db)
    call("pg_dump", "--format=custom", "--file", dump := tmp_path / "dump", old)

    owning = f"CREATE ROLE owner LOGIN; ALTER DATABASE {new.rpartition('/')[2]} OWNER TO owner"
    call("psql", "--command", owning, "--command", "CREATE EXTENSION vector", new)
    new = new.replace("tailslate@", "owner@")
    call("pg_restore", "--no-owner", "--no-comments", "--single-transaction", "--dbname", new, dump)
    with Database(new) as db:
        migrate(db)
        [hit] = LibrarySearch(db, lambda query: QUERY).find("", ["picture"], (), 5)
        assert (hit.name, left_to_numpy(db)) == ("a", 0)
