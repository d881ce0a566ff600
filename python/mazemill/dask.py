"""Solving and generating on a Dask cluster. This needs the extra `mazemill[dask]`.

Every task is a pure function of its arguments, so a worker that dies costs only the work that it held.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar

try:
    import dask
    import dask.dataframe as dd
    import dask.utils
    import pandas as pd
    import pyarrow as pa
except ImportError as error:
    raise ImportError("mazemill.dask needs Dask; pip install 'dask[dataframe,distributed]'") from error

from . import _native
from ._files import listed
from ._frames import dataset_frame, results_frame
from ._generate import Recipe, fresh_seed, plan
from ._storage import File, expand
from ._types import Path

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["generate", "solve"]

_Answer = TypeVar("_Answer")
_Shard = tuple[int, int]
# A default partition of generated mazes has about this many bytes of arrays.
_PARTITION_BYTES = 64 << 20


def solve(
    inputs: Path | Iterable[Path],
    *,
    blocksize: int | str = "256MiB",
    threads: int = 1,
    storage_options: Mapping[str, Any] | None = None,
    queries: Path | None = None,
    **options: Any,
) -> dd.DataFrame:
    """Solves files in partitions, whose rows and ids are those of `mazemill.solve_file`. The id is the index too.

    Args:
        inputs: Files, folders of parts or glob patterns, each a path or any URL that fsspec knows. Parts and matches
            are taken in their natural order, with part.2 before part.10. Every worker must see the same files.
        blocksize: The bytes of input for each partition. A compressed or remote file is one partition.
        threads: For each task. Dask already runs a task on each core.
        storage_options: For fsspec, such as credentials.
        queries: As for `mazemill.solve_file`, in the forms that `inputs` takes.
        options: Those of `mazemill.solve_file`, such as `columns` and `moves`, but not `shard` or `progress`.
    """
    block = dask.utils.parse_bytes(blocksize)
    if block < 1:
        raise ValueError(f"blocksize is {blocksize!r}; give 1 or more")
    files = [file for pattern in listed(inputs) for file in expand(pattern, storage_options)]
    tables = [] if queries is None else expand(os.fspath(queries), storage_options)
    sources: list[tuple[list[File], File | None]]
    sources = [(files, table) for table in tables] or [([file], None) for file in files]
    if not sources:
        raise ValueError("inputs is empty; give a file")
    columns = _Part(*sources[0], options).columns()
    if options.get("columns") is None and len(sources) > 1:
        columns.insert(1, "file")
    parts = [_Part(*source, options | {"columns": list(dict.fromkeys(["id", *columns]))}) for source in sources]

    shards = [(part, shard) for part in parts for shard in part.shards(block)]
    # An id depends on all the records before it, so each shard is first counted, which is quicker than solving it.
    counts = [dask.delayed(part.count)(shard) for part, shard in shards[:-1]]
    first_ids = dask.delayed(_running_totals, nout=len(shards))(counts)
    empty = parts[0].empty(columns)
    # Whole costs give integers, unless another file has floats. Remote files are not fetched just to see.
    if options.get("costs") and "distance" in columns and queries is None:
        local = (part.empty(columns) for part, file in zip(parts, files, strict=True) if not file.is_remote)
        empty = next((other for other in local if other["distance"].dtype.kind == "f"), empty)
    floats = "distance" in columns and empty["distance"].dtype.kind == "f"
    partitions = [
        dask.delayed(part.solve)(shard, first_id, floats, columns, threads)
        for (part, shard), first_id in zip(shards, first_ids, strict=True)
    ]
    return dd.from_delayed(partitions, empty)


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


class _Part:
    """One file whose records are rows of the result: of mazes, or of queries on some maps."""

    def __init__(self, inputs: list[File], queries: File | None, options: dict[str, Any]) -> None:
        self._inputs, self._queries, self._options = inputs, queries, options
        self._rows = queries or inputs[0]

    def _ask(self, question: Callable[[_native.Files], _Answer]) -> _Answer:
        """The files are closed before any copies are removed, since Windows cannot remove a mapped file."""
        with ExitStack() as copies:
            inputs = [copies.enter_context(file.local()) for file in self._inputs]
            queries = copies.enter_context(self._queries.local()) if self._queries else None
            return question(_native.Files(inputs, queries=queries, **self._options))

    def columns(self) -> list[str]:
        return self._ask(lambda files: files.columns)

    def shards(self, block: int) -> list[_Shard]:
        if self._rows.is_remote or (size := os.path.getsize(self._rows.path)) <= block:
            return [(1, 1)]
        return _shards(size, block) if self._ask(lambda files: files.is_seekable()) else [(1, 1)]

    def count(self, shard: _Shard) -> int:
        return self._ask(lambda files: files.count(shard))

    def empty(self, columns: list[str]) -> pd.DataFrame:
        return self._frame(self._ask(lambda files: files.empty()), columns)

    def solve(self, shard: _Shard, first_id: int, floats: bool, columns: list[str], threads: int) -> pd.DataFrame:
        frame = self._frame(self._ask(lambda files: files.stream(shard, first_id, threads)), columns)
        if floats:
            return frame.astype({"distance": "float64"})
        if "distance" in columns and frame["distance"].dtype.kind == "f":
            raise ValueError(f"{self._rows.name}: these costs are floats, but others are whole; put the floats first")
        return frame

    def _frame(self, stream: _native.Stream, columns: list[str]) -> pd.DataFrame:
        frame = results_frame(pa.table(stream), columns, self._options.get("keep") or [])
        if "file" in columns and self._rows.is_remote:
            frame["file"] = pd.Series(self._rows.name, frame.index, frame["file"].dtype)
        return frame


def _shards(size: int, block: int) -> list[_Shard]:
    count = max(1, -(-size // block))
    return [(part + 1, count) for part in range(count)]


def _running_totals(counts: list[int]) -> list[int]:
    return list(accumulate(counts, initial=0))


def _generate(
    count: int, seed: int, split: Mapping[str, float] | None, shard: _Shard, first_id: int, threads: int, recipe: Recipe
) -> pd.DataFrame:
    return dataset_frame(plan(count, seed, split, shard, recipe).make(threads, None), split, first_id)
