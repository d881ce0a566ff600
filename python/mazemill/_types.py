"""The types of arguments and results."""

import os
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike, NDArray

Grids: TypeAlias = ArrayLike | Sequence[ArrayLike]
Moves: TypeAlias = Literal[4, 8, "4", "8", "octile"]
Corners: TypeAlias = Literal["cut", "graze", "avoid"]
Progress: TypeAlias = bool | Callable[[int, int | None], object] | None
Path: TypeAlias = str | os.PathLike[str]
Endpoint: TypeAlias = str | tuple[int, int]
Columns: TypeAlias = dict[str, NDArray[Any]]
