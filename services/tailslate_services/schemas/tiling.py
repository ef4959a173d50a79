"""Keeping corrected markers of a type that tiles, such as shots, free of gaps and overlaps."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from tailslate.result import Marker


@dataclass
class Tile:
    """A marker with the times that it is to have. A boundary "is set" if a person chose it."""

    marker: Marker
    start_s: float
    end_s: float
    start_is_set: bool = False
    end_is_set: bool = False


def retile(kept: list[Marker], corrected: list[Tile], start_s: float, end_s: float) -> list[Tile]:
    """Lay corrected tiles over the kept detections, and close the gaps from `start_s` to `end_s`.

    Neighbours meet at the later one's start, unless only the earlier one's end is set.
    """
    tiles: list[Tile] = []
    for tile in sorted([*_uncovered(kept, corrected), *corrected], key=_times):
        meet_s = tile.start_s
        if tiles and tiles[-1].end_is_set and not tile.start_is_set:
            meet_s = tiles[-1].end_s if tiles[-1].end_s < tile.end_s else meet_s
        while tiles and tiles[-1].start_s >= meet_s:  # Nothing is left of it.
            tiles.pop()
        if tiles:
            tiles[-1].end_s = meet_s
        tiles.append(replace(tile, start_s=meet_s))
    if tiles and not tiles[0].start_is_set:
        tiles[0].start_s = min(tiles[0].start_s, start_s)
    if tiles and not tiles[-1].end_is_set:
        tiles[-1].end_s = max(tiles[-1].end_s, end_s)
    return tiles


def _uncovered(kept: list[Marker], corrected: list[Tile]) -> Iterator[Tile]:
    """The parts of the kept markers that no corrected tile covers."""
    covers = sorted(corrected, key=_times)
    latest_ends = list(accumulate((cover.end_s for cover in covers), max))
    for marker in kept:
        from_s = marker.start_s
        for index in range(bisect_right(latest_ends, from_s), len(covers)):
            if covers[index].start_s >= marker.end_s or from_s >= marker.end_s:
                break
            if from_s < covers[index].start_s:
                yield Tile(marker, from_s, covers[index].start_s)
            from_s = latest_ends[index]
        if from_s < marker.end_s:
            yield Tile(marker, from_s, marker.end_s)


def _times(tile: Tile) -> tuple[float, float]:
    return tile.start_s, tile.end_s
