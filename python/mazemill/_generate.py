"""Making datasets."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, overload

from . import _native
from ._table import Table
from ._types import Corners, Moves, Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Recipe(TypedDict, total=False):
    """What mazes to make. Each option is that of `mazemill generate`."""

    kind: Literal["dfs", "kruskal", "prim", "wilson", "division", "noise", "cave", "rooms"]
    size: int | tuple[int, int] | str | None
    walls: float | None
    loops: float
    endpoints: Literal["random", "corners", "farthest"]
    unsolvable: float
    min_length: int | None
    max_length: int | None
    unique_path: bool
    allow_repeats: bool
    shared_stream: bool
    labels: Sequence[Literal["directions", "mask", "field", "policy", "optimal", "path_count"]]
    moves: Moves
    corners: Corners | None
    prefer: str | None


@overload
def generate(
    *,
    batch_size: int,
    count: int | None = None,
    seed: int | None = None,
    split: Mapping[str, float] | None = None,
    only: str | None = None,
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
    **recipe: Unpack[Recipe],
) -> Iterator[Table]: ...
@overload
def generate(
    *,
    count: int,
    seed: int | None = None,
    split: Mapping[str, float],
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **recipe: Unpack[Recipe],
) -> dict[str, Table]: ...
@overload
def generate(
    *,
    count: int,
    seed: int | None = None,
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **recipe: Unpack[Recipe],
) -> Table: ...
def generate(
    *,
    count: int | None = None,
    batch_size: int | None = None,
    seed: int | None = None,
    split: Mapping[str, float] | None = None,
    only: str | None = None,
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **recipe: Unpack[Recipe],
) -> Table | dict[str, Table] | Iterator[Table]:
    """Makes solved mazes, none of them twice. A seed gives the same ones as it does to `mazemill generate`.

    Args:
        count: Exactly this many mazes.
        batch_size: Gives an iterator of batches of this many. Without a count it is endless.
        seed: Which dataset to make. The default is a new one each time.
        split: Shares such as {"train": 0.8, "test": 0.2}. No wall layout is in two splits, whatever the seeds.
        only: The split that an iterator draws from.
        shard: (I, N) makes part I, from 1, of N. Give each worker of a DataLoader its own.
        threads: The most threads to use. The default is one for each core.
        progress: True for a bar on standard error, or a function of (done, total). Not for an iterator.
        kind: "dfs" (the default), "kruskal", "prim", "wilson", "division", "noise", "cave" or "rooms".
        size: (rows, cols) with the walls, one side of a square, or a range such as "11-31". The default is 31.
        walls: For noise and caves, a cell's chance to be a wall.
        loops: For the other kinds, a closed door's chance to be opened.
        endpoints: "random" (the default), "corners" or "farthest".
        unsolvable: The share of mazes that have no path.
        min_length: The least distance.
        max_length: The greatest distance.
        unique_path: Whether there must be only one shortest path.
        allow_repeats: Whether a maze may come again.
        shared_stream: Whether a run with filters draws the same candidates as one without.
        labels: Arrays to add: "directions", "mask", "field", "policy", "optimal" and "path_count".
        moves: As for `paths`, and so are `corners` and `prefer`.

    Returns:
        A `Table` of "grid", "source", "target", "distance" and the labels. With `split`, a dict of those by name.
    """
    dataset = plan(count, fresh_seed() if seed is None else seed, split, shard, recipe)
    names: list[str | None] = list(split) if split else [None]
    if batch_size is None:
        if only is not None:
            raise ValueError("only is for an iterator; give batch_size, or take that split from the result")
        splits = dataset.make(threads, progress)
        return dict(zip(split, splits, strict=True)) if split else splits[0]
    if only not in names:
        raise ValueError(f"only is {only!r}; an iterator draws from one split, and the splits are {list(split or [])}")
    if progress:
        raise ValueError("progress is not for an iterator; count its batches instead")
    return dataset.batches(batch_size, names.index(only), threads)


def fresh_seed() -> int:
    """A seed from the system."""
    return secrets.randbits(64)


def plan(
    count: int | None, seed: int, split: Mapping[str, float] | None, shard: tuple[int, int] | None, recipe: Recipe
) -> _native.Dataset:
    """Checks the options of a dataset."""
    if unknown := sorted(recipe.keys() - Recipe.__optional_keys__):
        raise TypeError(f"generate() got an unexpected keyword argument {unknown[0]!r}")
    shares = None if split is None else list(split.items())
    return _native.Dataset(count, seed, shares, shard, **recipe)
