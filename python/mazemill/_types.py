"""The types of arguments."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

Grids: TypeAlias = ArrayLike | Sequence[ArrayLike]
Moves: TypeAlias = Literal[4, 8, "4", "8", "octile"]
Corners: TypeAlias = Literal["cut", "graze", "avoid"]
Progress: TypeAlias = bool | Callable[[int, int | None], object] | None
Path: TypeAlias = str | os.PathLike[str]
Endpoint: TypeAlias = str | tuple[float, float]
Symbols: TypeAlias = str | float | Iterable[str | float]
CellSize: TypeAlias = int | tuple[int, int] | str
Units: TypeAlias = Literal["cells", "map"]
Memory: TypeAlias = int | str | None


class Reading(TypedDict, total=False):
    """How to read cells, ends and text. Each option is that of `mazemill solve`."""

    open: Symbols | None
    wall: Symbols | None
    costs: Literal["enter", "mean"] | None
    wall_bits: str | None
    door_bits: str | None
    input_format: str | None
    delimiter: str | None
    header: bool | None
    cell: CellSize | None
    snap: float | None
    clearance: float | None
