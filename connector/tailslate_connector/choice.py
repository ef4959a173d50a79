"""Which replica gets the next request."""

from collections.abc import Collection, Iterable
from typing import Protocol, TypeVar


class Candidate(Protocol):
    @property
    def outstanding(self) -> int:
        """How many of this client's requests it has yet to answer."""

    @property
    def last_turn(self) -> int:
        """Higher for a replica that was given a request more recently."""

    def serves(self, model: str) -> bool: ...


C = TypeVar("C", bound=Candidate)


def choose(replicas: Iterable[C], model: str, failed: Collection[C] = ()) -> C | None:
    """The replica that serves `model` with the fewest requests outstanding, if any serves it.

    Ties go to the one that has waited longest. Those on which this request has `failed` come
    last, because a broken replica answers at once and so always looks idle.
    """
    return min(
        (replica for replica in replicas if replica.serves(model)),
        key=lambda replica: (replica in failed, replica.outstanding, replica.last_turn),
        default=None,
    )
