"""Solving and generating on a Dask cluster. This needs the extra `mazemill[dask]`.

Every task is a pure function of its arguments, so a worker that dies costs only the work that it held.
"""

from __future__ import annotations

import errno
import glob
import math
import os
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any

try:
    import dask
    import dask.dataframe as dd
    import dask.utils
    import pandas as pd
except ImportError as error:
    raise ImportError("mazemill.dask needs Dask; pip install 'mazemill[dask]'") from error

from . import _native
from ._files import listed, with_warning
from ._frames import dataset_frame, results_frame
from ._generate import Recipe, fresh_seed, plan
from ._types import Path

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["generate", "solve"]

_Shard = tuple[int, int]
# A default partition of generated mazes has about this many bytes of arrays.
_PARTITION_BYTES = 64 << 20


def solve(
    inputs: Path | Iterable[Path], *, blocksize: int | str = "256MiB", threads: int = 1, **options: Any
) -> dd.DataFrame:
    """Solves files in partitions, whose rows and ids are those of `mazemill.solve_file`. The id is the index too.

    Args:
        inputs: Files or glob patterns, which every worker must see at the same paths. Matches are sorted.
        blocksize: The bytes of input for each partition. A compressed file is one partition, whatever its size.
        threads: For each task. Dask already runs a task on each core.
        options: Those of `mazemill.solve_file`, such as `columns` and `moves`, but not `shard` or `progress`.
    """
    paths, block = _expand(inputs), dask.utils.parse_bytes(blocksize)
    if block < 1:
        raise ValueError(f"blocksize is {blocksize!r}; give 1 or more")
    if options.get("queries") is not None:
        options["queries"] = os.path.abspath(options["queries"])
    whole = _native.Files(paths, **options)
    columns = list(whole.empty())
    options["columns"] = list(dict.fromkeys(["id", *columns]))
    if whole.has_queries:
        size = sum(map(os.path.getsize, [options["queries"]] if options.get("queries") else paths))
        parts = [(paths, shard) for shard in _shards(size, block)]
        first_ids = [None] * len(parts)
    else:
        parts = [([path], shard) for path in paths for shard in _shards_of_file(path, block, options)]
        # An id depends on all the records before it, so each part is first counted, which is quicker than solving it.
        counts = [dask.delayed(_count)(*part, options) for part in parts[:-1]]
        first_ids = list(dask.delayed(_running_totals, nout=len(parts))(counts))
    partitions = [
        dask.delayed(_solve)(*part, first_id, columns, threads, options)
        for part, first_id in zip(parts, first_ids, strict=True)
    ]
    return dd.from_delayed(partitions, results_frame(_native.Files(paths, **options).empty(), columns))


def generate(
    *,
    count: int,
    seed: int | None = None,
    npartitions: int | None = None,
    split: Mapping[str, float] | None = None,
    threads: int = 1,
    **recipe: Unpack[Recipe],
) -> dd.DataFrame:
    """Generates mazes in partitions, with the columns of a Parquet dataset and an id for an index.

    Partition I of N holds the mazes of `mazemill.generate(..., shard=(I, N))`, so the dataset depends on the number of
    partitions, but not on the cluster.

    Args:
        count: The mazes in all.
        seed: Which dataset to make. The default is a new one, which is drawn once for all partitions.
        npartitions: The default keeps each near 64 MiB.
        split: Shares such as {"train": 0.8, "test": 0.2}. The column "split" then names each maze's.
        threads: For each task. Dask already runs a task on each core.
        recipe: The options of `mazemill.generate`, such as `kind`, `size` and `labels`.
    """
    seed = fresh_seed() if seed is None else seed
    empty = plan(count, seed, split, None, recipe).empty()
    if npartitions is None:
        row_bytes = sum(array.itemsize * math.prod(array.shape[1:]) for array in empty.values())
        npartitions = min(len(_shards(count * row_bytes, _PARTITION_BYTES)), max(count, 1))
    if npartitions < 1:
        raise ValueError(f"npartitions is {npartitions}; give 1 or more")
    shards = _shards(npartitions, 1)
    first_ids = _running_totals([sum(plan(count, seed, split, shard, recipe).counts()) for shard in shards[:-1]])
    partitions = [
        dask.delayed(_generate)(count, seed, split, shard, first_id, threads, recipe)
        for shard, first_id in zip(shards, first_ids, strict=True)
    ]
    return dd.from_delayed(partitions, dataset_frame([empty] * len(split or [None]), split, 0))


def _expand(inputs: Path | Iterable[Path]) -> list[str]:
    paths: list[str] = []
    for pattern in listed(inputs):
        matches = [pattern] if os.path.exists(pattern) else sorted(glob.glob(pattern, recursive=True))
        if not matches:
            raise FileNotFoundError(errno.ENOENT, "no file matches", pattern)
        paths += map(os.path.abspath, matches)
    return paths


def _shards(size: int, block: int) -> list[_Shard]:
    count = max(1, -(-size // block))
    return [(part + 1, count) for part in range(count)]


def _shards_of_file(path: str, block: int, options: dict[str, Any]) -> list[_Shard]:
    size = os.path.getsize(path)
    return _shards(size, block) if size > block and _native.Files([path], **options).can_split() else [(1, 1)]


def _running_totals(counts: list[int]) -> list[int]:
    return list(accumulate(counts, initial=0))


def _count(paths: list[str], shard: _Shard, options: dict[str, Any]) -> int:
    return _native.Files(paths, **options).count(shard)


def _solve(
    paths: list[str], shard: _Shard, first_id: int | None, columns: list[str], threads: int, options: dict[str, Any]
) -> pd.DataFrame:
    solved = _native.Files(paths, **options).solve(shard=shard, first_id=first_id, threads=threads)
    return results_frame(with_warning(*solved), columns)


def _generate(
    count: int, seed: int, split: Mapping[str, float] | None, shard: _Shard, first_id: int, threads: int, recipe: Recipe
) -> pd.DataFrame:
    return dataset_frame(plan(count, seed, split, shard, recipe).make(threads, None), split, first_id)
