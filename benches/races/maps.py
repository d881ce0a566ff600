"""The maps that queries are asked on."""

from pathlib import Path
from typing import NamedTuple

from .figures import shape

# For each map of Moving AI's benchmarks, what to generate where it is not at hand: a kind, rows, columns and options.
STAND_INS = {
    "brc202d": ("cave", 255, 255),
    "Berlin_0_256": ("cave", 255, 255),
    "Berlin_0_512": ("cave", 511, 511),
    "16room_000": ("rooms", 511, 511),
    "maze512-1-0": ("dfs", 511, 511),
    "random512-10-0": ("noise", 511, 511, "--walls", 0.1),
    "warehouse-10-20-10-2-1": ("rooms", 63, 161),
}


class MapFile(NamedTuple):
    path: Path
    title: str


def find(harness, name):
    """The Moving AI map of this name, or else a generated one, whose title says so."""
    if harness.maps and (path := next(harness.maps.rglob(f"{name}.map"), None)):
        return MapFile(path, name)
    kind, rows, cols, *options = STAND_INS[name]
    rows, cols = harness.scaled_side(rows), harness.scaled_side(cols)
    recipe = ["--kind", kind, "--size", f"{rows}x{cols}", "--seed", harness.seed, *options]
    harness.run(harness.mazemill("generate", *recipe), f"{name}.txt")
    return MapFile(harness.folder / f"{name}.txt", f"generated {kind} {shape(rows, cols)}")
