"""The pools that the scaler sizes. The API and the scaler talk only through the database."""

from fastapi import APIRouter, HTTPException
from pydantic import ValidationError

from tailslate_services.api.auth import needs
from tailslate_services.api.platform import ThePlatform
from tailslate_services.api.problems import invalid
from tailslate_services.api.routes.json_body import JsonRoute
from tailslate_services.db import pools
from tailslate_services.db.tables import now
from tailslate_services.schemas.limits import Limits
from tailslate_services.schemas.policy import POOLS, PoolName
from tailslate_services.schemas.pools import (
    Fields,
    Figures,
    Pool,
    PoolChange,
    PoolHistory,
    Pools,
    PoolStatus,
)
from tailslate_services.schemas.scaler import ScalerReport

router = APIRouter(prefix="/v1/pools", tags=["pools"], route_class=JsonRoute)


@router.get("", dependencies=[needs("read")])
def list_pools(platform: ThePlatform) -> Pools:
    """Both pools, with the ratio, the costs and the scaler's latest decisions."""
    db = platform.db
    report, chosen = pools.report(db), pools.operator_settings(db)
    return Pools(
        **dict(report.figures if report else Figures()),
        pools=[_describe(name, chosen, report) for name in POOLS],
        decisions=pools.decisions(db),
        scaler=report.status(now()) if report else None,
    )


@router.get("/history", dependencies=[needs("read")])
def get_pool_history(platform: ThePlatform) -> PoolHistory:
    """The sizes and the backlog at each of the scaler's latest runs."""
    report = pools.report(platform.db)
    return PoolHistory(samples=pools.samples(platform.db), interval_s=report and report.interval_s)


@router.put("/{name}", dependencies=[needs("admin")])
def set_pool(name: PoolName, platform: ThePlatform, change: PoolChange = PoolChange()) -> Pool:  # noqa: B008
    """A policy takes effect at once, and resources by a rollout that drains each member."""
    db = platform.db
    report = pools.report(db)
    limits, overrides = report.limits if report else Limits(), None
    try:
        if change.policy is not None:
            stored = pools.operator_settings(db).overrides[name]
            overrides = limits.checked_overrides(name, change.policy, stored)
        if change.resources:
            limits.check_resources(change.resources)
    except ValidationError as error:
        detail = invalid(error, "policy").detail
        raise HTTPException(422, detail.replace("Value error, ", "")) from None
    except ValueError as error:
        raise HTTPException(422, str(error)) from None
    pools.change_settings(db, name, overrides, change.resources)
    return _describe(name, pools.operator_settings(db), report)


def _describe(name: PoolName, chosen: pools.OperatorSettings, report: ScalerReport | None) -> Pool:
    limits = report.limits if report else Limits()
    bounds: Fields = limits.bounds.model_dump(mode="json") if limits.bounds else {}
    return Pool(
        **dict(report.pools[name] if report else PoolStatus()),
        name=name,
        policy=limits.policy(chosen.overrides).of(name).model_dump(),
        overrides=chosen.overrides[name],
        resources=chosen.resources[name].model_dump(mode="json", exclude_none=True),
        limits={"size": limits.ceilings[name], **bounds},
    )
