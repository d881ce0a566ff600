from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from typing_extensions import Self, Unpack

from ._generate import Options
from ._paths import Paths
from ._table import Table
from ._types import Corners, Endpoint, Grids, Memory, Moves, Path, Progress, Reading, Units

VERSION: str

class InvalidRecordWarning(UserWarning): ...
class EndsOnWallsWarning(UserWarning): ...

# Whether a call has one question or many shows only in the shapes of its arrays, so these results cannot be typed.
def solve(
    grids: Grids,
    sources: ArrayLike | None = None,
    targets: ArrayLike | None = None,
    moves: Moves = 4,
    *,
    corners: Corners | None = None,
    memory: Memory = None,
    threads: int | None = None,
    progress: Progress = None,
    **reading: Unpack[Reading],
) -> NDArray[Any] | Any: ...
def paths(
    grids: Grids,
    sources: ArrayLike | None = None,
    targets: ArrayLike | None = None,
    moves: Moves = 4,
    *,
    corners: Corners | None = None,
    prefer: str | None = None,
    memory: Memory = None,
    threads: int | None = None,
    progress: Progress = None,
    **reading: Unpack[Reading],
) -> Paths | Any: ...
def fields(
    grids: Grids,
    targets: ArrayLike | None = None,
    moves: Moves = 4,
    *,
    corners: Corners | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **reading: Unpack[Reading],
) -> NDArray[Any] | Any: ...
def verify(
    grids: Grids,
    sources: ArrayLike | None = None,
    targets: ArrayLike | None = None,
    predictions: ArrayLike | Sequence[ArrayLike | None] | None = ...,
    moves: Moves | None = None,
    *,
    texts: Iterable[Any] | None = None,
    actions: ArrayLike | Sequence[ArrayLike] | None = None,
    policies: ArrayLike | Sequence[ArrayLike] | None = None,
    ids: ArrayLike | None = None,
    base: int | None = None,
    order: str | None = None,
    answer: str | None = None,
    layout: str | None = None,
    columns: Sequence[str] | None = None,
    corners: Corners | None = None,
    prefer: str | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **reading: Unpack[Reading],
) -> dict[str, NDArray[Any] | Any]: ...
def pass_at_k(scores: Mapping[str, Any], k: int) -> float: ...
def rewards(
    completions: Iterable[Any], maze: Iterable[str], rules: Iterable[str | None], prompts: Iterable[Any] | None
) -> list[float]: ...
def follow(row: int, col: int, letters: NDArray[np.uint8]) -> NDArray[np.int32]: ...
def masks(
    sources: NDArray[np.int32],
    are_found: NDArray[np.bool_],
    letters: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    size: tuple[int, int],
) -> NDArray[np.uint8]: ...
def in_natural_order(names: Sequence[str]) -> list[str]: ...
def is_part(name: str) -> bool: ...
def run(words: Sequence[str]) -> int: ...

@final
class Map:
    def __new__(
        cls,
        grid: Grids,
        moves: Moves = 4,
        *,
        corners: Corners | None = None,
        prefer: str | None = None,
        memory: Memory = None,
        threads: int | None = None,
        frame: tuple[float, float, float, float] | None = None,
        **reading: Unpack[Reading],
    ) -> Self: ...
    @staticmethod
    def read(
        path: Path,
        moves: Moves = 4,
        *,
        corners: Corners | None = None,
        prefer: str | None = None,
        memory: Memory = None,
        threads: int | None = None,
        units: Units | None = None,
        **reading: Unpack[Reading],
    ) -> Map: ...
    @property
    def frame(self) -> tuple[float, float, float, float] | None: ...
    def cells(self, points: ArrayLike) -> NDArray[np.int32]: ...
    def positions(self, cells: ArrayLike) -> NDArray[Any]: ...
    @property
    def grid(self) -> NDArray[np.bool_]: ...
    @property
    def costs(self) -> NDArray[Any] | None: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    def solve(
        self, sources: ArrayLike, targets: ArrayLike, *, snap: float | None = None, progress: Progress = None
    ) -> NDArray[Any] | Any: ...
    def paths(
        self, sources: ArrayLike, targets: ArrayLike, *, snap: float | None = None, progress: Progress = None
    ) -> Paths | Any: ...
    def matrix(
        self,
        points: ArrayLike,
        to: ArrayLike | None = None,
        unreachable: float | None = None,
        scale: float | None = None,
        *,
        snap: float | None = None,
        progress: Progress = None,
    ) -> NDArray[Any]: ...
    def fields(
        self,
        targets: ArrayLike,
        dtype: DTypeLike | None = None,
        *,
        within: float | None = None,
        snap: float | None = None,
        progress: Progress = None,
    ) -> NDArray[Any]: ...
    def nearest(
        self, points: ArrayLike, within: float | None = None, *, snap: float | None = None, progress: Progress = None
    ) -> tuple[NDArray[Any], NDArray[np.int32]]: ...
    def within(
        self, point: ArrayLike, distance: float, *, snap: float | None = None
    ) -> tuple[NDArray[Any], NDArray[Any]]: ...
    def components(self) -> NDArray[np.int32]: ...
    def snap(self, points: ArrayLike, radius: float) -> NDArray[Any]: ...

@final
class Stream:
    def __new__(cls, columns: dict[str, NDArray[Any]]) -> Self: ...
    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...

@final
class Files:
    def __new__(
        cls,
        inputs: Sequence[Path],
        *,
        columns: Sequence[str] | None = None,
        keep: Sequence[str] | None = None,
        moves: Moves | None = None,
        corners: Corners | None = None,
        prefer: str | None = None,
        source: Endpoint | None = None,
        target: Endpoint | None = None,
        queries: Path | None = None,
        map_format: str | None = None,
        map_delimiter: str | None = None,
        units: Units | None = None,
        map_header: bool | None = None,
        memory: Memory = None,
        **reading: Unpack[Reading],
    ) -> Self: ...
    @property
    def columns(self) -> list[str]: ...
    def is_seekable(self) -> bool: ...
    def count(self, shard: tuple[int, int]) -> int: ...
    def solve(self, shard: tuple[int, int] | None, threads: int | None, progress: Progress) -> Table: ...
    def stream(self, shard: tuple[int, int], first_id: int, threads: int) -> Stream: ...
    def empty(self) -> Stream: ...

@final
class Dataset:
    def __new__(
        cls,
        count: int | None,
        seed: int,
        split: list[tuple[str, float]] | None,
        shard: tuple[int, int] | None,
        **options: Unpack[Options],
    ) -> Self: ...
    def counts(self) -> list[int]: ...
    def empty(self) -> Table: ...
    def make(self, threads: int | None, progress: Progress) -> list[Table]: ...
    def batches(self, size: int, split: int, threads: int | None, done: int) -> Iterator[Table]: ...

def symbols(legend: str | Sequence[str] | None) -> tuple[list[str], str]: ...
def palette(colours: str | Sequence[str] | None) -> list[list[int]]: ...
