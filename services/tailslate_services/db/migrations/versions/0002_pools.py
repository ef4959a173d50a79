"""The pools' policies, and the scaler's reports."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    pools = op.create_table(
        "pools",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("policy", sa.JSON()),
        sa.Column("resources", sa.JSON()),
        sa.Column("sequence", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_pools"),
    )
    op.bulk_insert(pools, [{"name": name, "sequence": 0} for name in ("workers", "triton")])
    op.create_table(
        "pool_decisions",
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("sequence", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("previous_size", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("pool", "sequence", name="pk_pool_decisions"),
    )
    op.create_table(
        "pool_samples",
        sa.Column("time", sa.DateTime(timezone=True), nullable=False),
        sa.Column("workers", sa.Integer(), nullable=False),
        sa.Column("workers_ready", sa.Integer(), nullable=False),
        sa.Column("triton", sa.Integer(), nullable=False),
        sa.Column("triton_ready", sa.Integer(), nullable=False),
        sa.Column("backlog", sa.Integer()),
        sa.PrimaryKeyConstraint("time", name="pk_pool_samples"),
    )
    op.create_table(
        "scaler",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("report", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_scaler"),
    )
