"""Leader election by lease, for the scaler and the Kafka relay.

Expiry is judged by the database's clock, so the holders' own clocks need not agree.
"""

from contextlib import suppress
from datetime import timedelta

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError

from tailslate_services.db.engine import OUTAGES, Database
from tailslate_services.db.tables import LeaseRow

# After the clock is set back, a dead holder's lease would last for as long as the step. So whoever
# is refused cuts it to the length that they asked for, but leaves it at least this long.
_MIN_TIME_TO_RENEW_S = 60


def hold(db: Database, name: str, holder: str, seconds: float) -> bool:
    """Take or renew the lease for `seconds`. False if another holds it and it has not expired."""
    try:
        with db.write() as session:
            row = session.get(LeaseRow, name, with_for_update=True) or LeaseRow(name=name)
            time = db.clock(session)
            if row.holder not in {None, holder} and row.expires_at > time:
                latest = time + timedelta(seconds=max(seconds, _MIN_TIME_TO_RENEW_S))
                row.expires_at = min(row.expires_at, latest)
                return False
            row.holder, row.expires_at = holder, time + timedelta(seconds=seconds)
            session.add(row)
    except IntegrityError:  # Another process inserted the row at the same moment.
        return False
    return True


def release(db: Database, name: str, holder: str) -> None:
    """Let another holder take over at once. In an outage, the lease is left to expire."""
    with suppress(*OUTAGES), db.write() as session:
        session.execute(delete(LeaseRow).where(LeaseRow.name == name, LeaseRow.holder == holder))
