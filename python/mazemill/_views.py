"""Mazes as a model sees them: as text, as pictures, and as planes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native

Mazes = Mapping[str, Any] | ArrayLike

# The places of the symbols in a legend, and of the colours.
_SOURCE, _TARGET, _OPEN, _WALL, _PATH = range(5)


def to_planes(
    grids: Mazes, sources: ArrayLike | None = None, targets: ArrayLike | None = None, *, dtype: DTypeLike = np.float32
) -> NDArray[Any]:
    """The input of a network: (N,3,H,W), or (3,H,W) for one maze.

    The first plane is the grid, with any costs. The second is 1 at the source, and the third is 1 at the target.

    Args:
        grids: What `generate` or `numpy.load` gives, or an (N,H,W) or (H,W) array.
        sources: Beside an array, a (row, col) for each maze or one for all. So are `targets`.
        dtype: The type of the planes.
    """
    cells, ends, is_one = _stacked(grids, sources, targets)
    planes = np.zeros((len(cells), 3, *cells.shape[1:]), dtype)
    planes[:, 0] = cells
    for plane, end in enumerate(ends, 1):
        planes[:, plane][end] = 1
    return planes[0] if is_one else planes


def to_rgb(
    grids: Mazes,
    sources: ArrayLike | None = None,
    targets: ArrayLike | None = None,
    *,
    solution: ArrayLike | None = None,
    pixels: int = 1,
    colours: str | Sequence[str] | None = None,
) -> NDArray[np.uint8]:
    """Pictures, as `layout="images"` paints them: (N,H,W,3) uint8, or (H,W,3) for one maze.

    Args:
        grids: As for `to_planes`, and so are `sources` and `targets`.
        solution: A mask of the cells to draw as the path, such as the label "mask" or a model's prediction.
        pixels: The side of a cell.
        colours: Those of the source, the target, an open cell, a wall and the path.
    """
    if pixels < 1:
        raise ValueError(f"pixels is {pixels}; give 1 or more")
    places, is_one = _places(grids, sources, targets, solution)
    pictures = np.array(_native.palette(colours), np.uint8)[places.repeat(pixels, 1).repeat(pixels, 2)]
    return pictures[0] if is_one else pictures


def to_text(
    grids: Mazes,
    sources: ArrayLike | None = None,
    targets: ArrayLike | None = None,
    *,
    legend: str | Sequence[str] | None = None,
) -> str | list[str]:
    """Each maze as lines of text, as a prompt draws it. One maze gives one string.

    Args:
        grids: As for `to_planes`, and so are `sources` and `targets`.
        legend: Four characters or words, for the source, the target, an open cell and a wall. The default is "ST.#".
    """
    symbols, separator = _native.symbols(legend)
    places, is_one = _places(grids, sources, targets, None)
    mazes = list(np.array(symbols, object)[places])
    if isinstance(grids, Mapping) and "rows" in grids:
        sizes = zip(mazes, np.ravel(grids["rows"]), np.ravel(grids["cols"]), strict=True)
        mazes = [maze[:rows, :cols] for maze, rows, cols in sizes]
    texts = ["\n".join(map(separator.join, maze.tolist())) for maze in mazes]
    return texts[0] if is_one else texts


def _places(
    grids: Mazes, sources: ArrayLike | None, targets: ArrayLike | None, solution: ArrayLike | None
) -> tuple[NDArray[np.uint8], bool]:
    """For each cell, the place of its symbol or its colour."""
    cells, ends, is_one = _stacked(grids, sources, targets)
    if not ((cells == 0) | (cells == 1)).all():
        raise ValueError("grids has values other than 0 and 1, and costs cannot be drawn; give `grids > 0`")
    places = np.where(cells == 1, np.uint8(_OPEN), np.uint8(_WALL))
    if solution is not None:
        mask = np.asarray(solution)
        if mask.shape != cells.shape[is_one:]:
            raise ValueError(f"solution has the shape {mask.shape}; give a mask of the shape {cells.shape[is_one:]}")
        places[mask.reshape(cells.shape) > 0] = _PATH
    places[ends[0]], places[ends[1]] = _SOURCE, _TARGET
    return places, is_one


def _stacked(
    grids: Mazes, sources: ArrayLike | None, targets: ArrayLike | None
) -> tuple[NDArray[Any], list[tuple[NDArray[Any], ...]], bool]:
    """The grids as (N,H,W), an index of their sources and one of their targets, and whether there was just one."""
    table: Mapping[str, Any] = grids if isinstance(grids, Mapping) else {"grid": grids}
    if "grid" not in table:
        raise ValueError(f'grids has no "grid" among {list(table)}')
    cells = np.asarray(table["grid"])
    if cells.ndim not in (2, 3) or cells.dtype.kind not in "biuf":
        raise ValueError(f"grids is {cells.dtype} of the shape {cells.shape}; give numbers, as (H,W) or (N,H,W)")
    stack = cells[None] if cells.ndim == 2 else cells
    ends = [("source", sources), ("target", targets)]
    indices = [_index(name, table.get(name) if given is None else given, stack.shape) for name, given in ends]
    return stack, indices, cells.ndim == 2


def _index(name: str, given: ArrayLike | None, shape: tuple[int, ...]) -> tuple[NDArray[Any], ...]:
    """Where some ends are in a stack of this shape. As in a file, (-1, -1) is no end."""
    points = np.asarray((-1, -1) if given is None else given)
    if points.shape not in [(2,), (1, 2), (shape[0], 2)] or points.dtype.kind not in "iu":
        raise ValueError(
            f"{name}s is {points.dtype} of the shape {points.shape}; give a whole (row, col) for each maze"
        )
    points = np.broadcast_to(points, (shape[0], 2))
    mazes = np.flatnonzero((points != -1).any(1))
    if outside := mazes[((points[mazes] < 0) | (points[mazes] >= shape[1:])).any(1)].tolist():
        raise ValueError(f"the {name} {points[outside[0]].tolist()} of maze {outside[0]} is outside its grid")
    return mazes, *points[mazes].T
