"""Load balancing: which replica gets the next request."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tailslate_connector.replica import Replica


def choose(
    replicas: Iterable[Replica], model: str, failed: Collection[Replica] = ()
) -> Replica | None:
    """The replica that serves `model` with the fewest requests outstanding, if any serves it.

    Ties go to the least recently used. Replicas on which this request has already `failed` come
    last, because a broken replica answers at once and so always looks idle.
    """
    return min(
        (replica for replica in replicas if replica.serves(model)),
        key=lambda replica: (replica in failed, replica.outstanding, replica.last_used),
        default=None,
    )
