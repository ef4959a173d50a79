"""Why a worker that is meant to decode on a GPU does not."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("workers", sa.Column("nvdec_problem", sa.Text))
