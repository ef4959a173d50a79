"""Cuts a result's entries into pages, with no state on the server."""

import re
from collections.abc import Callable, Sequence
from hashlib import sha256

from tailslate.exports.rekognition import Json
from tailslate_services.api.rekognition.errors import RekognitionError
from tailslate_services.api.rekognition.shapes import Get

_MAX_RESULTS = 1000

Groups = Sequence[Callable[[], list[Json]]]
"""The entries in order, in groups that are built on demand: a film's text has hundreds of pages."""


def page(groups: Groups, request: Get, revision: int) -> tuple[list[Json], str | None]:
    """The entries that the request asks for, and the token of the next page if there is one.

    `revision` is that of the video's corrections, which would shift the entries between pages.
    """
    listing = request.model_dump_json(exclude={"max_results", "next_token"})

    def token(group: int, offset: int) -> str:
        check = sha256(f"{listing} {revision} {group} {offset}".encode()).hexdigest()[:16]
        return f"{group}-{offset}-{check}"

    first = skipped = 0
    if request.next_token:
        if place := re.match(r"([0-9]{1,9})-([0-9]{1,9})-", request.next_token):
            first, skipped = int(place[1]), int(place[2])
        if request.next_token != token(first, skipped):
            raise RekognitionError(
                "InvalidPaginationTokenException",
                "NextToken is not of this job and order, or the result has since been corrected; "
                "start again from the first page",
            )

    limit = min(request.max_results or _MAX_RESULTS, _MAX_RESULTS)
    entries: list[Json] = []
    for group in range(first, len(groups)):
        rest, room = groups[group]()[skipped:], limit - len(entries)
        entries += rest[:room]
        if len(rest) > room:
            return entries, token(group, skipped + room)
        skipped = 0
    return entries, None
