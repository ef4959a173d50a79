"""Marker types: what a pipeline declares so that exports, corrections and players can use them."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

from pydantic import Field, with_config


@with_config(use_attribute_docstrings=True, revalidate_instances="always")
@dataclass(frozen=True)
class MarkerType:
    """How to treat the markers whose `type` is `name`. Checked when its pipeline is loaded."""

    name: str
    title: Annotated[str, Field(pattern=r"^\w[\w '-]{0,39}$")]  # So chapters need no escaping.
    """What people call it: up to 40 letters, digits, spaces, hyphens and apostrophes."""
    color: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")] = "#a3adc2"
    """Its colour on timelines."""
    symbol: Annotated[str, Field(max_length=1, exclude=True)] = "━"
    """Its character on the command line's timeline. If this is empty, it is not drawn there."""
    _: KW_ONLY
    identified_by: tuple[str, ...] = ()
    """The attributes that tell apart markers which cover the same time."""
    tiles: bool = False
    """Whether the markers cover the video with no gap or overlap, as shots do."""
    skip: Literal["automatic", "on_request", "never"] | None = None
    """When a player may skip a marker. `never` also stops a skip that would pass over one."""
    closing: bool = False
    """Whether it is part of the video's ending, as end credits and the scenes among them are."""
    replaces: tuple[str, ...] = ()
    """Types that give way to it in players and chapters, wherever it overlaps them."""


def can_be_final(kind: MarkerType) -> bool:
    """Whether its markers have the attribute `final`, which lets a skip go to the video's end."""
    return kind.closing and kind.skip == "automatic"


def undeclared(name: str) -> MarkerType:
    """The defaults for a type that no pipeline declares."""
    title = name.replace("_", " ").capitalize()
    return MarkerType(name, title, identified_by=("text", "label", "role", "name"))
