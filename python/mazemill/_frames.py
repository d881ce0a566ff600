"""From tables to pandas frames. Arrow types hold texts and lists, so that Dask keeps them and Parquet can take them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from dask.dataframe.extensions import make_array_nonempty
from numpy.typing import NDArray

from ._table import Table

# What `solve_file` gives for the numbers of an invalid record.
_INVALID = -2


def results_frame(results: pa.Table, columns: Sequence[str], kept: Sequence[str]) -> pd.DataFrame:
    """The `columns` and the `kept` columns of `results`, with the ids for an index."""
    frame = {name: _result(name, results[name]) for name in columns} | {name: _wrapped(results[name]) for name in kept}
    return pd.DataFrame(frame, index=results["id"].to_numpy())


def dataset_frame(splits: list[Table], names: Iterable[str] | None, first_id: int) -> pd.DataFrame:
    """The splits of what `generate` gives, one after another."""
    arrays = splits[0] if len(splits) == 1 else {name: _joined([s[name] for s in splits]) for name in splits[0]}
    count, height, width = arrays["grid"].shape
    rows, cols = (
        arrays.get(name, np.full(count, side, np.int32)) for name, side in [("rows", height), ("cols", width)]
    )
    is_inside = (np.arange(height) < rows[:, None])[:, :, None] & (np.arange(width) < cols[:, None])[:, None, :]
    areas = rows.astype(np.int64) * cols
    frame = {}
    for name, array in ({"grid": arrays["grid"], "rows": rows, "cols": cols} | arrays).items():
        if array.ndim == 1:
            frame[name] = _texts(array) if array.dtype == object else array
        elif name == "actions":
            frame[name] = _wrapped(_lists(array[array >= 0], (array >= 0).sum(1)))
        elif array.ndim == 2:
            frame[name] = _wrapped(_lists(array.ravel(), np.full(count, 2)))
        else:
            frame[name] = _wrapped(_planes(array[is_inside], areas))
    if names:
        frame["split"] = _texts(np.repeat(np.array(list(names), object), [len(split["grid"]) for split in splits]))
    return pd.DataFrame(frame, index=np.arange(first_id, first_id + count))


class _NestedDtype(pd.ArrowDtype):  # type: ignore[misc]
    """Lists or structs in Arrow's memory.

    A Parquet file records `str(dtype)`, and pandas fails to read its own name for a nested Arrow type. As `object`,
    such a column reads back as arrays.
    """

    def __str__(self) -> str:
        return "object"

    def construct_array_type(self) -> type:
        return _NestedArray


class _NestedArray(pd.arrays.ArrowExtensionArray):  # type: ignore[misc]
    @property
    def dtype(self) -> Any:
        dtype = super().dtype
        return _NestedDtype(dtype.pyarrow_dtype) if pa.types.is_nested(dtype.pyarrow_dtype) else dtype


# Dask makes up two rows of each type, to find what its operations give.
make_array_nonempty.register(_NestedDtype, lambda dtype: _NestedArray(pa.nulls(2, dtype.pyarrow_dtype)))


def _joined(arrays: list[NDArray[Any]]) -> NDArray[Any]:
    """One array from several. Those of actions are padded, each to its own longest path."""
    if arrays[0].ndim == 2:
        width = max(array.shape[1] for array in arrays)
        arrays = [np.pad(array, [(0, 0), (0, width - array.shape[1])], constant_values=-1) for array in arrays]
    return np.concatenate(arrays)


def _wrapped(column: Any) -> Any:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    return _NestedArray(column) if pa.types.is_nested(column.type) else pd.arrays.ArrowExtensionArray(column)


def _result(name: str, column: pa.ChunkedArray) -> Any:
    if name == "path":
        return _wrapped(column.cast(pa.large_list(pa.large_list(column.type.value_type.value_type))).fill_null([]))
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return (column if name == "expected" else column.fill_null(_INVALID)).to_numpy()
    return _texts(column.cast(pa.large_string()).fill_null(""))


def _texts(texts: Any) -> Any:
    return pd.array(texts, dtype="string[pyarrow]")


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
