"""What the list of jobs filters and sorts by, and approvals."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_FULL_TEXT = {
    "sqlite": (
        "CREATE VIRTUAL TABLE name_terms USING fts5(terms, tokenize=ascii, columnsize=0)",
        "CREATE TRIGGER delete_name_terms AFTER DELETE ON listings"
        " BEGIN DELETE FROM name_terms WHERE rowid = old.id; END",
    ),
    "postgresql": (
        "CREATE TABLE name_terms"
        " (id bigint PRIMARY KEY REFERENCES listings ON DELETE CASCADE, terms tsvector NOT NULL)",
        "CREATE INDEX ix_name_terms_terms ON name_terms USING gin (terms)",
    ),
}

# Triggers write the reminders, since an older release's services go on storing results and
# corrections during an upgrade. A running job may have read the corrections of before.
_MARK = "INSERT INTO stale_listings (job_id, analysed)"
_ON_WRITE = {
    "results": f"{_MARK} VALUES (new.job_id, true)",
    "corrections": f"{_MARK} SELECT id, false FROM jobs WHERE fingerprint = new.fingerprint",
}


def upgrade() -> None:
    dialect = op.get_bind().dialect.name
    if dialect == "postgresql":  # Services lock a job first, so this order cannot deadlock.
        op.execute("LOCK TABLE jobs IN EXCLUSIVE MODE")
    op.create_index("ix_jobs_created_at_id", "jobs", ["created_at", "id"])
    op.create_table(
        "listings",
        sa.Column("id", _ID, nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("words", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=True),
        sa.Column("review", sa.Text(), nullable=True),
        sa.Column("rank", sa.Integer(), nullable=True),
        sa.Column("types", sa.Text(), nullable=True),
        sa.Column("file_name", sa.Text(), nullable=False),
        sa.Column("reviewed_pipelines", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("summary", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_listings_job_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_listings"),
    )
    op.create_index("ix_listings_job_id", "listings", ["job_id"], unique=True)
    for columns in (
        ["fingerprint"],
        ["review", "job_id"],
        ["review", "rank", "job_id"],
        ["rank", "job_id"],
        ["types", "review"],
    ):
        op.create_index(f"ix_listings_{'_'.join(columns)}", "listings", columns)
    for statement in _FULL_TEXT[dialect]:
        op.execute(statement)

    op.create_table(
        "approvals",
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("pipeline", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("fingerprint", "pipeline", name="pk_approvals"),
    )

    op.create_table(
        "stale_listings",
        sa.Column("id", _ID, nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("analysed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_stale_listings"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_stale_listings_job_id", "stale_listings", ["job_id"])
    for table, statement in _ON_WRITE.items():
        _after_each_write(dialect, table, statement)
    # `migrate` makes these jobs' listings next, in short transactions that hold up no service.
    op.execute(f"{_MARK} SELECT id, false FROM jobs")


def _after_each_write(dialect: str, table: str, statement: str) -> None:
    name = f"mark_listings_of_{table}"
    if dialect == "sqlite":
        for write in ("insert", "update"):
            op.execute(
                f"CREATE TRIGGER {name}_on_{write} AFTER {write} ON {table} BEGIN {statement}; END"
            )
        return
    op.execute(
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql"
        f" AS $$ BEGIN {statement}; RETURN NULL; END $$"
    )
    op.execute(
        f"CREATE TRIGGER {name} AFTER INSERT OR UPDATE ON {table}"
        f" FOR EACH ROW EXECUTE FUNCTION {name}()"
    )
