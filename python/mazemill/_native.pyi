from collections.abc import Iterator, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, Unpack

from ._generate import Recipe
from ._paths import Paths
from ._types import Columns, Corners, Endpoint, Grids, Moves, Path, Progress

VERSION: str

# Whether a call has one question or many shows only in the shapes of its arrays, so these results cannot be typed.
def solve(
    grids: Grids,
    sources: ArrayLike | None = None,
    targets: ArrayLike | None = None,
    moves: Moves = 4,
    *,
    corners: Corners | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[Any] | Any: ...
def paths(
    grids: Grids,
    sources: ArrayLike | None = None,
    targets: ArrayLike | None = None,
    moves: Moves = 4,
    *,
    corners: Corners | None = None,
    prefer: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Paths | Any: ...
def fields(
    grids: Grids,
    targets: ArrayLike | None = None,
    moves: Moves = 4,
    *,
    corners: Corners | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> NDArray[Any] | Any: ...
def verify(
    grids: Grids,
    sources: ArrayLike | None,
    targets: ArrayLike | None,
    predictions: ArrayLike | Sequence[ArrayLike | None] | None,
    moves: Moves = 4,
    *,
    corners: Corners | None = None,
    prefer: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> dict[str, NDArray[Any] | Any]: ...
def follow(row: int, col: int, letters: NDArray[np.uint8]) -> NDArray[np.int32]: ...
def run(words: Sequence[str]) -> int: ...

@final
class Files:
    def __new__(
        cls,
        inputs: Sequence[Path],
        *,
        columns: Sequence[str] | None = None,
        moves: Moves | None = None,
        corners: Corners | None = None,
        prefer: str | None = None,
        source: Endpoint | None = None,
        target: Endpoint | None = None,
        open: str | None = None,
        wall: str | None = None,
        queries: Path | None = None,
    ) -> Self: ...
    @property
    def has_queries(self) -> bool: ...
    def empty(self) -> Columns: ...
    def can_split(self) -> bool: ...
    def count(self, shard: tuple[int, int]) -> int: ...
    def solve(
        self,
        *,
        shard: tuple[int, int] | None = None,
        first_id: int | None = None,
        threads: int | None = None,
        progress: Progress = None,
    ) -> tuple[Columns, int, list[str]]: ...

@final
class Dataset:
    def __new__(
        cls,
        count: int | None,
        seed: int,
        split: list[tuple[str, float]] | None,
        shard: tuple[int, int] | None,
        **recipe: Unpack[Recipe],
    ) -> Self: ...
    def counts(self) -> list[int]: ...
    def empty(self) -> Columns: ...
    def make(self, threads: int | None, progress: Progress) -> list[Columns]: ...
    def batches(self, size: int, split: int, threads: int | None) -> Iterator[Columns]: ...
