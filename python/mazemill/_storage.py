"""Files on this machine, or wherever fsspec reaches."""

import errno
import os
import posixpath
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import fsspec
from fsspec.implementations.local import LocalFileSystem

from . import _native


@dataclass(frozen=True)
class File:
    """A file, by its whole path in its file system."""

    system: fsspec.AbstractFileSystem
    path: str

    @property
    def is_remote(self) -> bool:
        return not isinstance(self.system, LocalFileSystem)

    @property
    def name(self) -> str:
        """Its URL."""
        return str(self.system.unstrip_protocol(self.path))

    @contextmanager
    def local(self) -> Iterator[str]:
        """A path on this machine: its own, or that of a copy which lasts as long as the context."""
        if not self.is_remote:
            yield self.path
            return
        # After a failure the copy may still be open, which on Windows would hide that failure behind another.
        with tempfile.TemporaryDirectory(prefix="mazemill-", ignore_cleanup_errors=True) as folder:
            copy = os.path.join(folder, posixpath.basename(self.path))
            self.system.get_file(self.path, copy)
            yield copy


def expand(pattern: str, storage_options: Mapping[str, Any] | None) -> list[File]:
    """The files that a path, a URL or a glob pattern stands for, in natural order. A folder stands for its parts."""
    system, path = fsspec.url_to_fs(pattern, **(storage_options or {}))
    paths = []
    for match, info in _matches(system, path):
        if info["type"] != "directory":
            paths.append(match)
        elif "**" not in path:
            paths += _parts(system, match)
    if not paths:
        raise FileNotFoundError(errno.ENOENT, "no file matches", pattern)
    return [File(system, path) for path in paths]


def _matches(system: fsspec.AbstractFileSystem, path: str) -> list[tuple[str, dict[str, Any]]]:
    if system.exists(path):
        return [(path, system.info(path))]
    matches = system.glob(path, detail=True)
    # As in a shell, only a pattern that starts with a dot matches hidden files.
    names = [name for name in matches if _is_hidden(path) or not _is_hidden(name)]
    return [(name, matches[name]) for name in _native.in_natural_order(names)]


def _is_hidden(path: str) -> bool:
    return posixpath.basename(path).startswith(".")


def _parts(system: fsspec.AbstractFileSystem, folder: str) -> list[str]:
    types = {info["name"].rstrip("/"): info["type"] for info in system.ls(folder, detail=True)}
    # An object store may list a folder among its own entries.
    names = [name for name in types if name != folder.rstrip("/") and _native.is_part(posixpath.basename(name))]
    if inner := [name for name in names if types[name] == "directory"]:
        raise ValueError(f"{inner[0]}: a folder of parts holds only files; give a pattern such as **/*.parquet")
    return _native.in_natural_order(names)
