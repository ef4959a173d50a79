"""The attempts at a task that did not complete it."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("tasks", sa.Column("incomplete_attempts", sa.JSON(none_as_null=True)))
