"""Shortest paths in grid mazes, by the million.

In a grid, 1 is open and 0 is wall. Coordinates are (row, col), from 0. A distance counts steps, and -1 is no path.

    >>> import mazemill
    >>> mazemill.solve([[1, 1, 0], [0, 1, 1]], (0, 0), (1, 2))
    3
"""

from importlib import import_module
from types import ModuleType

from . import rewards
from ._files import solve_file
from ._generate import generate
from ._native import VERSION, EndsOnWallsWarning, InvalidRecordWarning, Map, fields, pass_at_k, paths, solve, verify
from ._paths import Paths
from ._table import Table
from ._views import to_planes, to_rgb, to_text

__version__ = VERSION
__all__ = [
    "EndsOnWallsWarning",
    "InvalidRecordWarning",
    "Map",
    "Paths",
    "Table",
    "fields",
    "generate",
    "pass_at_k",
    "paths",
    "rewards",
    "solve",
    "solve_file",
    "to_planes",
    "to_rgb",
    "to_text",
    "verify",
]


def __getattr__(name: str) -> ModuleType:
    """Makes `mazemill.dask` work after a plain `import mazemill`, without importing Dask before then."""
    if name == "dask":
        return import_module(".dask", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
