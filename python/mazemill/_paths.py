"""The result of `paths` for a batch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from . import _native


@dataclass(frozen=True, eq=False, repr=False)
class Paths(Sequence[NDArray[Any]]):
    """A path for each maze: a (steps + 1, 2) array of (row, col), which is empty if there is no path.

    Paths are kept at a byte a step, and become cells as they are looked up.

    Attributes:
        sources: (N, 2) int32, where each path starts.
        distances: (N,), as `solve` gives them.
        steps: uint8, the ASCII letter of every step of every path.
        offsets: (N + 1,) int64; the steps of path `i` are `steps[offsets[i]:offsets[i + 1]]`.
        grid_shape: (H, W), the most rows and the most columns of any grid.
        map: The map, if it has a frame. Each path is then (x, y) in its units; `sources` are still cells.
    """

    sources: NDArray[np.int32]
    distances: NDArray[Any]
    steps: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    grid_shape: tuple[int, int] = (0, 0)
    map: "_native.Map | None" = None

    @property
    def masks(self) -> NDArray[np.uint8]:
        """(N, H, W), with 1 on every cell of each path, both ends included. Smaller grids lie in the top left."""
        return _native.masks(self.sources, self.distances >= 0, self.steps, self.offsets, self.grid_shape)

    @property
    def directions(self) -> list[str]:
        """Each path as letters: U D L R, and Q E Z C for up-left, up-right, down-left and down-right."""
        letters = self.steps.tobytes().decode("ascii")
        return [letters[start:end] for start, end in pairwise(self.offsets.tolist())]

    def __len__(self) -> int:
        return len(self.distances)

    @overload
    def __getitem__(self, index: int) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, index: slice) -> list[NDArray[Any]]: ...
    def __getitem__(self, index: int | slice) -> NDArray[Any] | list[NDArray[Any]]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[each] for each in chosen]
        if self.distances[chosen] < 0:
            return np.empty((0, 2), np.int32 if self.map is None else np.float64)
        row, col = self.sources[chosen].tolist()
        cells = _native.follow(row, col, self.steps[self.offsets[chosen] : self.offsets[chosen + 1]])
        return cells if self.map is None else self.map.positions(cells)

    def _on(self, map: _native.Map) -> "Paths":
        return replace(self, map=map)

    def __repr__(self) -> str:
        return f"<Paths of {len(self):,} mazes, {np.count_nonzero(self.distances >= 0):,} found>"
