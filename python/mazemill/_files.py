"""Solving files."""

import os
from collections.abc import Iterable, Sequence
from typing import Literal

from . import _native
from ._table import Table
from ._types import CellSize, Corners, Endpoint, Memory, Moves, Path, Progress, Symbols, Units


def solve_file(
    inputs: Path | Iterable[Path],
    *,
    columns: Sequence[str] | None = None,
    keep: Sequence[str] | None = None,
    moves: Moves | None = None,
    corners: Corners | None = None,
    prefer: str | None = None,
    source: Endpoint | None = None,
    target: Endpoint | None = None,
    costs: Literal["enter", "mean"] | None = None,
    open: Symbols | None = None,
    wall: Symbols | None = None,
    wall_bits: str | None = None,
    door_bits: str | None = None,
    cell: CellSize | None = None,
    units: Units | None = None,
    input_format: str | None = None,
    delimiter: str | None = None,
    header: bool | None = None,
    queries: Path | None = None,
    map_format: str | None = None,
    map_delimiter: str | None = None,
    map_header: bool | None = None,
    snap: float | None = None,
    clearance: float | None = None,
    memory: Memory = None,
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Table:
    """Solves every maze or query in files of any format, as `mazemill solve` does.

    Args:
        inputs: A file or a folder of parts, or several.
        columns: What to compute; by default id, distance and status, and file if there are several inputs.
        keep: Columns of the input to copy to the result.
        moves: 4, 8 or "octile". The default is 4, or octile for Moving AI scenarios.
        corners: As for `solve`.
        prefer: As for `paths`.
        source: (row, col), a corner such as "top-left", or the character that marks it. It overrides the file.
        target: Likewise.
        open: The characters or values that are floor.
        wall: Those that are wall.
        cell: How many pixels or characters make a cell: a number, (rows, cols) or "auto".
        units: With "map", ends are (x, y) in the frame of a robot map or an Esri grid, and lengths are in its units.
        input_format: The format of `inputs`, or of `queries` if there are any. The default is told from the content.
        delimiter: Likewise, what divides the cells or fields: a character, or "none".
        header: Likewise, whether there is a header.
        queries: A file of sources and targets for the map in `inputs`.
        map_format: With `queries`, the format of `inputs`; and so for `map_delimiter` and `map_header`.
        snap: As for `solve`, and so are `clearance`, `costs`, `wall_bits`, `door_bits` and `memory`.
        shard: (I, N) does part I, from 1, of N.
        threads: The most threads to use. The default is one for each core.
        progress: True for a bar on standard error, or a function of (done, total), in bytes.

    Returns:
        An array for each column, ready for `pandas.DataFrame`. No path is -1. An invalid record keeps its row, with -2
        for its numbers, and an `InvalidRecordWarning` says what is wrong with it.
    """
    files = _native.Files(
        listed(inputs),
        columns=columns,
        keep=keep,
        moves=moves,
        corners=corners,
        prefer=prefer,
        source=source,
        target=target,
        costs=costs,
        open=open,
        wall=wall,
        wall_bits=wall_bits,
        door_bits=door_bits,
        cell=cell,
        units=units,
        input_format=input_format,
        delimiter=delimiter,
        header=header,
        queries=queries,
        map_format=map_format,
        map_delimiter=map_delimiter,
        map_header=map_header,
        snap=snap,
        clearance=clearance,
        memory=memory,
    )
    return files.solve(shard, threads, progress)


def listed(inputs: Path | Iterable[Path]) -> list[str]:
    """One path or several, as a list."""
    return [os.fspath(inputs)] if isinstance(inputs, str | os.PathLike) else [os.fspath(path) for path in inputs]
