"""Making datasets."""

from __future__ import annotations

import secrets
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, overload

from . import _native
from ._table import Table
from ._types import Corners, Moves, Progress

if TYPE_CHECKING:
    from typing_extensions import Unpack

Kind = Literal["dfs", "kruskal", "prim", "wilson", "division", "noise", "cave", "rooms", "terrain"]
Label = Literal[
    "directions", "mask", "field", "policy", "optimal", "path_count", "actions", "turns", "branches", "detour"
]
Layout = Literal["prompts", "verl", "images", "searchformer", "hrm", "easy-to-hard", "neural-astar", "tokens"]


class Recipe(TypedDict, total=False):
    """What mazes to make. Each option is that of `mazemill generate`."""

    kind: Kind | Sequence[Kind]
    size: int | tuple[int, int] | str | None
    walls: float | tuple[float, float] | str | None
    loops: float | tuple[float, float] | str
    costs: Literal["enter", "mean"] | None
    endpoints: Literal["random", "corners", "farthest"]
    unsolvable: float
    min_length: int | None
    max_length: int | None
    balance: Sequence[tuple[int, int]] | str | None
    unique_path: bool
    largest_component: bool
    allow_repeats: bool
    shared_stream: bool
    labels: Sequence[Label]
    moves: Moves
    corners: Corners | None
    prefer: str | None


class Options(Recipe, total=False):
    """What mazes to make, and in what layout."""

    layout: Layout | None
    template: str | PathLike[str] | None
    legend: str | Sequence[str] | None
    answer: Literal["words", "letters", "cells", "distance"] | None
    pixels: int | None
    solution: bool
    colours: str | Sequence[str] | None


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
    **options: Unpack[Options],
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
    **options: Unpack[Options],
) -> dict[str, Table]: ...
@overload
def generate(
    *,
    count: int,
    seed: int | None = None,
    shard: tuple[int, int] | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **options: Unpack[Options],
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
    **options: Unpack[Options],
) -> Table | dict[str, Table] | Iterator[Table]:
    """Makes solved mazes, none of them twice. A seed gives the same ones as it does to `mazemill generate`.

    Args:
        count: Exactly this many mazes.
        batch_size: Gives an iterator of batches of this many. Without a count it is endless. It can be pickled,
            and the copy goes on from the same batch.
        seed: Which dataset to make. The default is a new one each time.
        split: Shares such as {"train": 0.8, "test": 0.2}. No wall layout is in two splits, whatever the seeds.
        only: The split that an iterator draws from.
        shard: (I, N) makes part I, from 1, of N. Give each worker of a DataLoader its own.
        threads: The most threads to use. The default is one for each core.
        progress: True for a bar on standard error, or a function of (done, total). Not for an iterator.
        kind: "dfs" (the default), "kruskal", "prim", "wilson", "division", "noise", "cave", "rooms" or "terrain", or
            a list of those to draw from.
        size: (rows, cols) with the walls, one side of a square, or a range such as "11-31". The default is 31.
        walls: For noise, caves and terrain, a cell's chance to be a wall, or a range (least, most) to draw it from.
        loops: For the other kinds, a closed door's chance to be opened, or a range.
        costs: For terrain, what a step costs: "enter" (the default) or "mean".
        endpoints: "random" (the default), "corners" or "farthest".
        unsolvable: The share of mazes that have no path.
        min_length: The least distance.
        max_length: The greatest distance.
        balance: Ranges of distance that get equal numbers of mazes, such as [(2, 20), (22, 40)].
        unique_path: Whether there must be only one shortest path.
        largest_component: Whether the target must lie in the largest connected area.
        allow_repeats: Whether a maze may come again.
        shared_stream: Whether a run with filters draws the same candidates as one without.
        labels: Arrays to add: "directions", "mask", "field", "policy", "optimal", "path_count", "actions", "turns",
            "branches" and "detour".
        moves: As for `paths`, and so are `corners` and `prefer`.
        layout: Gives the records of "prompts", "verl" or "searchformer", or puts the arrays of "images", "hrm",
            "easy-to-hard", "neural-astar" or "tokens" before the usual ones.
        template: For prompts, their text with {maze} in it, or the name of a file of that.
        legend: For prompts, four characters or words: the source, the target, an open cell and a wall.
        answer: For prompts, "words" (the default), "letters", "cells" or "distance".
        pixels: For images, the side of a cell.
        solution: For images, whether to draw the path.
        colours: For images, those of the source, the target, an open cell, a wall and the path.

    Returns:
        A `Table` of "grid", "source", "target", "distance" and the labels. With `split`, a dict of those by name.
    """
    template = options.get("template")
    if isinstance(template, PathLike) or (template and "{" not in template and "\n" not in template):
        options["template"] = Path(template).read_text("utf-8-sig")
    arguments = (count, fresh_seed() if seed is None else seed, split and dict(split), shard, options)
    dataset = plan(*arguments, known=Options.__optional_keys__)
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
    return Batches(arguments, (batch_size, names.index(only), threads))


class Batches(Iterator[Table]):
    """Batches of one split. A pickle holds only the options and the number of mazes so far."""

    def __init__(self, arguments: tuple[Any, ...], batching: tuple[int, int, int | None], done: int = 0) -> None:
        self._arguments, self._batching, self._done = arguments, batching, done
        count, seed, split, shard, options = arguments
        self._batches = plan(count, seed, split, shard, options, Options.__optional_keys__).batches(*batching, done)

    def __next__(self) -> Table:
        batch = next(self._batches)
        self._done += len(batch["distance"])
        return batch

    def __reduce__(self) -> tuple[Any, ...]:
        return Batches, (self._arguments, self._batching, self._done)


def fresh_seed() -> int:
    """A seed from the system."""
    return secrets.randbits(64)


def plan(
    count: int | None,
    seed: int,
    split: Mapping[str, float] | None,
    shard: tuple[int, int] | None,
    recipe: Recipe,
    known: frozenset[str] = Recipe.__optional_keys__,
) -> _native.Dataset:
    """Checks the options of a dataset."""
    if unknown := sorted(recipe.keys() - known):
        raise TypeError(f"generate() got an unexpected keyword argument {unknown[0]!r}")
    shares = None if split is None else list(split.items())
    return _native.Dataset(count, seed, shares, shard, **recipe)
