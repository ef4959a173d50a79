"""The CPU, memory and nodes that each member of a pool is given."""

import math
import re
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WithJsonSchema

from tailslate_services.schemas.policy import Frozen

MIB = 2**20
# After an out-of-memory kill the limit grows by this factor, which covers a small overrun in one
# step without doubling what the pool reserves.
MEMORY_GROWTH = 1.5

_UNITS = {"Ti": 2**40, "Gi": 2**30, "Mi": MIB, "Ki": 2**10}
_UNITS |= {"T": 10**12, "G": 10**9, "M": 10**6, "k": 10**3, "": 1}


def _parse_cores(value: object) -> object:
    if isinstance(value, str) and (match := re.fullmatch(r"([0-9]{1,9})m", value)):
        return int(match[1]) / 1000
    return value


def _parse_bytes(value: object) -> object:
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?)([A-Za-z]*)", value)
    if not match or match[2] not in _UNITS:
        raise ValueError(f"{value!r} is not an amount of memory, such as 512Mi or 2Gi")
    return math.ceil(Decimal(match[1]) * _UNITS[match[2]])


def _check_memory(size: int) -> int:
    if not 16 * MIB <= size <= 64 * _UNITS["Ti"]:
        raise ValueError(f"it must be from 16Mi to 64Ti, not {size} bytes")
    return size


def format_memory(size: int) -> str:
    unit = next(unit for unit, factor in _UNITS.items() if size % factor == 0)
    return f"{size // _UNITS[unit]}{unit}"


Cpu = Annotated[float, Field(ge=0.001, le=1024), BeforeValidator(_parse_cores)]
"""Cores: `0.25` or `250m`."""
Memory = Annotated[
    int,
    BeforeValidator(_parse_bytes),
    AfterValidator(_check_memory),
    PlainSerializer(format_memory, when_used="json"),
    WithJsonSchema({"type": "string", "examples": ["512Mi"]}),
]
"""Bytes, written as in Kubernetes: `512Mi`."""


class Resources(Frozen):
    """A field that is left out stays as it was deployed."""

    cpu: Cpu | None = None
    """Cores reserved for each member, such as 0.25."""
    memory: Memory | None = None
    """Memory reserved for each member, and its limit, such as 512Mi."""
    nodes: Literal["dedicated", "shared"] | None = None
    """Whether members run only on the nodes set aside for their pool."""


class ResourceBounds(Frozen):
    """The most that the administrator lets a member have."""

    cpu: Cpu = 16
    memory: Memory = 32 * 2**30

    def check(self, resources: Resources) -> None:
        if resources.cpu and resources.cpu > self.cpu:
            raise ValueError(f"resources.cpu: {resources.cpu:g} is above the limit of {self.cpu:g}")
        if resources.memory and resources.memory > self.memory:
            asked, limit = format_memory(resources.memory), format_memory(self.memory)
            raise ValueError(f"resources.memory: {asked} is above the limit of {limit}")


def raised_memory(limit: int, cap: int) -> int:
    """The new memory limit after an out-of-memory kill at `limit`. It is never below `limit`."""
    return max(limit, min(cap, math.ceil(limit * MEMORY_GROWTH / MIB) * MIB))
