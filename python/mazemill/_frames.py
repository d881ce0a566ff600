"""From arrays to pandas frames. Arrow types hold texts and lists, so that Dask keeps them and Parquet can take them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ._types import Columns


def results_frame(results: Columns, columns: list[str]) -> pd.DataFrame:
    """The `columns` of what `solve_file` gives, with the ids for an index."""
    frame = {name: _paths(results[name]) if name == "path" else _plain(results[name]) for name in columns}
    return pd.DataFrame(frame, index=results["id"])


def dataset_frame(splits: list[Columns], names: Iterable[str] | None, first_id: int) -> pd.DataFrame:
    """The splits of what `generate` gives, one after another."""
    arrays = splits[0] if len(splits) == 1 else {name: np.concatenate([s[name] for s in splits]) for name in splits[0]}
    count, height, width = arrays["grid"].shape
    rows, cols = (
        arrays.get(name, np.full(count, side, np.int32)) for name, side in [("rows", height), ("cols", width)]
    )
    is_inside = (np.arange(height) < rows[:, None])[:, :, None] & (np.arange(width) < cols[:, None])[:, None, :]
    areas = rows.astype(np.int64) * cols
    frame = {}
    for name, array in ({"grid": arrays["grid"], "rows": rows, "cols": cols} | arrays).items():
        if array.ndim == 1:
            frame[name] = _plain(array)
        elif array.ndim == 2:
            frame[name] = pd.arrays.ArrowExtensionArray(_lists(array.ravel(), np.full(count, 2)))
        else:
            frame[name] = pd.arrays.ArrowExtensionArray(_planes(array[is_inside], areas))
    if names:
        frame["split"] = _plain(np.repeat(np.array(list(names), object), [len(split["grid"]) for split in splits]))
    return pd.DataFrame(frame, index=np.arange(first_id, first_id + count))


def _plain(array: NDArray[Any]) -> Any:
    return pd.array(array, dtype="string[pyarrow]") if array.dtype == object else array


def _offsets(lengths: NDArray[Any]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _lists(items: Any, lengths: NDArray[Any]) -> pa.Array:
    return pa.LargeListArray.from_arrays(_offsets(lengths), items)


def _planes(cells: NDArray[Any], areas: NDArray[Any]) -> pa.Array:
    if cells.dtype != np.uint8:
        return _lists(cells, areas)
    return pa.Array.from_buffers(
        pa.large_binary(), len(areas), [None, pa.py_buffer(_offsets(areas)), pa.py_buffer(cells)]
    )


def _paths(paths: NDArray[Any]) -> Any:
    cells = np.concatenate([np.empty((0, 2), np.int32), *paths])
    lengths = np.fromiter(map(len, paths), np.int64)
    return pd.arrays.ArrowExtensionArray(_lists(_lists(cells.ravel(), np.full(len(cells), 2)), lengths))
