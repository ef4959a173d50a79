"""One holder at a time, for work that several processes could do but only one should."""

from datetime import timedelta

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError

from tailslate_services.db.engine import Database
from tailslate_services.db.tables import LeaseRow


def hold(db: Database, name: str, holder: str, seconds: float) -> bool:
    """Take or renew the lease, unless another has it."""
    try:
        with db.write() as session:
            time = db.clock(session)
            row = session.get(LeaseRow, name, with_for_update=True) or LeaseRow(name=name)
            if row.holder not in {None, holder} and row.expires_at > time:
                return False
            row.holder, row.expires_at = holder, time + timedelta(seconds=seconds)
            session.add(row)
    except IntegrityError:  # Another took it for the first time, at the same moment.
        return False
    return True


def release(db: Database, name: str, holder: str) -> None:
    with db.write() as session:
        session.execute(delete(LeaseRow).where(LeaseRow.name == name, LeaseRow.holder == holder))
