"""A table of results."""

from typing import Any

from numpy.typing import NDArray

from . import _native


class Table(dict[str, NDArray[Any]]):
    """A dict of numpy arrays, whose first axes count the same rows.

    It has `__arrow_c_stream__`, so any library that reads Arrow can take a copy of it. There, an array with more axes
    is a list of fixed size for each.
    """

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return _native.Stream(self).__arrow_c_stream__(requested_schema)
