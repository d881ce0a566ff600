"""Solving files."""

import os
import warnings
from collections.abc import Iterable, Sequence

from . import _native
from ._types import Columns, Corners, Endpoint, Moves, Path, Progress


class InvalidRecordWarning(UserWarning):
    """Some records could not be read. Their rows have the status "invalid" and the distance -2."""


def solve_file(
    inputs: Path | Iterable[Path],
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
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Columns:
    """Solves every maze or query in files of any format, as `mazemill solve` does.

    Args:
        inputs: A file, or several.
        columns: What to compute; by default id, distance and status, and file if there are several inputs.
        moves: 4, 8 or "octile". The default is 4, or octile for Moving AI scenarios.
        corners: As for `solve`.
        prefer: As for `paths`.
        source: (row, col), a corner such as "top-left", or the character that marks it. It overrides the file.
        target: Likewise.
        open: The characters or values that are floor.
        wall: Those that are wall.
        queries: A file of sources and targets for the map in `inputs`.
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
        moves=moves,
        corners=corners,
        prefer=prefer,
        source=source,
        target=target,
        open=open,
        wall=wall,
        queries=queries,
    )
    return with_warning(*files.solve(shard=shard, threads=threads, progress=progress))


def listed(inputs: Path | Iterable[Path]) -> list[str]:
    """One path or several, as a list."""
    return [os.fspath(inputs)] if isinstance(inputs, str | os.PathLike) else [os.fspath(path) for path in inputs]


def with_warning(columns: Columns, invalid: int, problems: list[str]) -> Columns:
    """The columns, after a warning if any record was invalid."""
    if invalid:
        warnings.warn("\n".join([f"invalid records: {invalid:,}", *problems]), InvalidRecordWarning, stacklevel=3)
    return columns
