"""What a search looks in: passages with their full-text index, and embeddings."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_FULL_TEXT = {
    "sqlite": (
        # The terms come ready, and this tokenizer leaves all but ASCII as it is.
        "CREATE VIRTUAL TABLE passage_terms USING fts5(terms, tokenize=ascii, columnsize=0)",
        "CREATE TRIGGER delete_passage_terms AFTER DELETE ON passages"
        " BEGIN DELETE FROM passage_terms WHERE rowid = old.id; END",
    ),
    "postgresql": (
        "CREATE TABLE passage_terms"
        " (id bigint PRIMARY KEY REFERENCES passages ON DELETE CASCADE, terms tsvector NOT NULL)",
        "CREATE INDEX ix_passage_terms_terms ON passage_terms USING gin (terms)",
    ),
}


def upgrade() -> None:
    op.create_table(
        "passages",
        sa.Column("id", _ID, nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("start_s", sa.Double(), nullable=False),
        sa.Column("end_s", sa.Double(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_passages_job_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_passages"),
    )
    op.create_index("ix_passages_job_id", "passages", ["job_id"])
    for statement in _FULL_TEXT[op.get_bind().dialect.name]:
        op.execute(statement)

    op.create_table(
        "stale_passages",
        sa.Column("id", _ID, nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_stale_passages"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_stale_passages_job_id", "stale_passages", ["job_id"])
    # Housekeeping makes the earlier jobs' text searchable. An older worker may yet finish some.
    op.execute("INSERT INTO stale_passages (job_id) SELECT id FROM jobs")

    op.create_table(
        "pictures",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("in_pgvector", sa.Boolean(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_pictures_job_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_pictures"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_pictures_job_id", "pictures", ["job_id"])
    op.create_index("ix_pictures_in_pgvector_id", "pictures", ["in_pgvector", "id"])
