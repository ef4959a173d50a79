"""Adds today's surface to the snapshots. It removes nothing, since a promise stays made."""

from tests.promises.surface import FOLDER, SURFACES, recorded

for name, surface in SURFACES.items():
    lines = sorted(recorded(name) | set(surface()))
    (FOLDER / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
