"""Operators' settings for the pools, and the scaler's reports, decisions and samples."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from tailslate_services.db import outbox
from tailslate_services.db.engine import Database
from tailslate_services.db.tables import PoolDecisionRow, PoolRow, PoolSampleRow, ScalerRow
from tailslate_services.schemas.events import ProvisionedPool, ScaledPool
from tailslate_services.schemas.policy import POOLS, PoolName
from tailslate_services.schemas.pools import Fields, PoolDecision, PoolSample
from tailslate_services.schemas.resources import Resources
from tailslate_services.schemas.scaler import ScalerReport

# How many of its latest decisions each pool keeps.
KEPT_DECISIONS = 50
# About one sample per pixel of a chart: 6 hours on Kubernetes, and 48 minutes under `up`.
KEPT_SAMPLES = 1440
_ONLY_ROW = 1


@dataclass(frozen=True)
class OperatorSettings:
    """What has been set through `PUT /v1/pools/{name}`."""

    overrides: dict[PoolName, Fields]
    resources: dict[PoolName, Resources]


def operator_settings(db: Database) -> OperatorSettings:
    rows = db.all(select(PoolRow))
    return OperatorSettings(
        {row.name: row.policy or {} for row in rows},
        {row.name: Resources.model_validate(row.resources or {}) for row in rows},
    )


def change_settings(
    db: Database, pool: PoolName, policy: Fields | None, resources: Resources | None
) -> None:
    with db.write() as session:
        row = session.get_one(PoolRow, pool, with_for_update=True)
        if policy is not None:
            row.policy = policy
        if resources is not None:
            row.resources = resources.model_dump(mode="json", exclude_none=True)


def report(db: Database) -> ScalerReport | None:
    stored = db.first(select(ScalerRow.report))
    return ScalerReport.model_validate_json(stored) if stored else None


def record(db: Database, report: ScalerReport, decisions: Sequence[PoolDecision]) -> None:
    """Store one turn of the scaler, with an event for each change that it made."""
    with db.write() as session:
        # The row locks keep an old and a new leader from writing at the same time.
        locked = session.scalars(select(PoolRow).order_by(PoolRow.name).with_for_update())
        rows = {row.name: row for row in locked}
        for decision in decisions:
            _add_decision(session, rows[decision.pool], decision)
        session.merge(ScalerRow(id=_ONLY_ROW, report=report.model_dump_json()))
        _add_sample(session, report)


def decisions(db: Database) -> list[PoolDecision]:
    """Newest first. Within a pool that is by sequence, as the clock may have been set back."""
    rows = db.all(select(PoolDecisionRow).order_by(PoolDecisionRow.sequence.desc()))
    by_pool = ([row for row in rows if row.pool == name] for name in POOLS)
    merged = heapq.merge(*by_pool, key=lambda row: row.time, reverse=True)
    return [PoolDecision.model_validate(row, from_attributes=True) for row in merged]


def samples(db: Database) -> list[PoolSample]:
    rows = db.all(select(PoolSampleRow).order_by(PoolSampleRow.time))
    return [PoolSample.model_validate(row, from_attributes=True) for row in rows]


def _add_decision(session: Session, row: PoolRow, decision: PoolDecision) -> None:
    row.sequence += 1
    if decision.size == decision.previous_size:
        provisioned = ProvisionedPool(pool=row.name, reason=decision.reason)
        outbox.put(session, "tailslate.pool.provisioned", row.name, row.sequence, provisioned)
    else:
        scaled = ScaledPool.model_validate(decision, from_attributes=True)
        outbox.put(session, "tailslate.pool.scaled", row.name, row.sequence, scaled)
    session.add(PoolDecisionRow(sequence=row.sequence, **dict(decision)))
    old = PoolDecisionRow.sequence <= row.sequence - KEPT_DECISIONS
    session.execute(delete(PoolDecisionRow).where(PoolDecisionRow.pool == row.name, old))


def _add_sample(session: Session, report: ScalerReport) -> None:
    workers, triton = report.pools["workers"], report.pools["triton"]
    # Samples from before the clock was set back would count as the newest, and push new ones out.
    session.execute(delete(PoolSampleRow).where(PoolSampleRow.time > report.time))
    session.merge(
        PoolSampleRow(
            time=report.time,
            workers=workers.size,
            workers_ready=workers.ready,
            triton=triton.size,
            triton_ready=triton.ready,
            backlog=report.figures.backlog,
        )
    )
    times = select(PoolSampleRow.time).order_by(PoolSampleRow.time.desc())
    if cutoff := session.scalar(times.offset(KEPT_SAMPLES).limit(1)):
        session.execute(delete(PoolSampleRow).where(PoolSampleRow.time <= cutoff))
