"""Searching all jobs."""

from contextlib import nullcontext
from typing import Annotated, get_args

from fastapi import APIRouter, HTTPException, Query
from fastapi.concurrency import run_in_threadpool
from pydantic import StringConstraints

from tailslate.search.ranking import Place
from tailslate_models import ModelError
from tailslate_services.api.auth import needs
from tailslate_services.api.platform import ThePlatform
from tailslate_services.api.routes.job_filter import TagFilter
from tailslate_services.schemas.search import Hits

router = APIRouter(prefix="/v1/search", tags=["search"])

_PLACES: tuple[Place, ...] = get_args(Place)
_ONE_PLACE = f"(?:{'|'.join(_PLACES)})"
_Places = Annotated[str, StringConstraints(pattern=f"^{_ONE_PLACE}(?:,{_ONE_PLACE})*$")]


@router.get("", dependencies=[needs("read")])
async def search(
    platform: ThePlatform,
    tags: TagFilter,
    q: Annotated[str, Query(max_length=500, description="Plain text, with no operators.")],
    in_: Annotated[
        list[_Places],
        Query(alias="in", max_length=8, description="picture, text or speech. Default: all."),
    ] = [],  # noqa: B006
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Hits:
    """Find what is shown, written or said, in the jobs that have succeeded."""
    if not (query := " ".join(q.split())):
        raise HTTPException(422, "q: give some words to search for")
    places = [place for place in _PLACES if not in_ or any(place in each for each in in_)]
    try:
        async with platform.picture_searches if "picture" in places else nullcontext():
            hits = await run_in_threadpool(platform.search.find, query, places, tags, limit)
    except ModelError as error:
        problem = f"pictures cannot be searched: {error}"
        if not (others := [place for place in places if place != "picture"]):
            raise HTTPException(500, problem) from None
        hits = await run_in_threadpool(platform.search.find, query, others, tags, limit)
        return Hits(hits=hits, warnings=[problem])
    return Hits(hits=hits)
