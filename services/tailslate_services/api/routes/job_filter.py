"""The query parameters that choose among jobs."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import Depends, Query
from pydantic import AfterValidator, StringConstraints

from tailslate_services.db import jobs
from tailslate_services.db.job_list import JobFilter
from tailslate_services.schemas.jobs import ONE_LINE, TAG_KEY, TYPE_NAME, Status

TOKEN = r"^[0-9A-Za-z_-]{1,64}$"


def _in_utc(time: datetime) -> datetime:
    try:
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("the year must be from 1 to 9999 in UTC") from None


_Tag = Annotated[str, StringConstraints(pattern=rf"^{TAG_KEY}=[^\x00]*$")]
_Type = Annotated[str, StringConstraints(pattern=f"^{TYPE_NAME}$")]
_Time = Annotated[
    Annotated[datetime, AfterValidator(_in_utc)] | None,
    Query(description="A date or a time, in UTC unless it has an offset."),
]


async def _tag_filter(
    tag: Annotated[list[_Tag], Query(max_length=8, description="`KEY=VALUE`; all of these.")] = [],  # noqa: B006
) -> jobs.Tags:
    return [(key, value) for key, _, value in (each.partition("=") for each in tag)]


TagFilter = Annotated[jobs.Tags, Depends(_tag_filter)]


async def _job_filter(
    tags: TagFilter,
    status: Annotated[list[Status], Query(max_length=8, description="Any of these.")] = [],  # noqa: B006
    fingerprint: Annotated[str | None, Query(pattern=TOKEN)] = None,
    name: Annotated[
        str,
        Query(
            max_length=256, pattern=ONE_LINE, description="Words, or parts of them, in any case."
        ),
    ] = "",
    max_confidence: Annotated[
        float | None, Query(ge=0, le=1, description="Of the job's `summary`.")
    ] = None,
    has: Annotated[
        list[_Type], Query(max_length=8, description="Marker types, or `warnings`; all of these.")
    ] = [],  # noqa: B006
    lacks: Annotated[list[_Type], Query(max_length=8, description="None of these.")] = [],  # noqa: B006
    created_after: _Time = None,
    created_before: _Time = None,
) -> JobFilter:
    return JobFilter(
        statuses=status,
        tags=tags,
        fingerprint=fingerprint,
        name=name.strip(),
        max_confidence=max_confidence,
        has=has,
        lacks=lacks,
        created_after=created_after,
        created_before=created_before,
    )


TheJobFilter = Annotated[JobFilter, Depends(_job_filter)]
