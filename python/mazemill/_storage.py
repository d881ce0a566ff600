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
        with tempfile.TemporaryDirectory(prefix="mazemill-") as folder:
            copy = os.path.join(folder, posixpath.basename(self.path))
            self.system.get_file(self.path, copy)
            yield copy


def expand(pattern: str, storage_options: Mapping[str, Any] | None) -> list[File]:
    """The files that a path, a URL or a glob pattern stands for, in natural order. A folder stands for its parts."""
    system, path = fsspec.url_to_fs(pattern, **(storage_options or {}))
    matches = {path: system.info(path)} if system.exists(path) else system.glob(path, detail=True)
    paths = []
    for match in _native.in_natural_order(list(matches)):
        if matches[match]["type"] != "directory":
            paths.append(match)
        elif "**" not in path:
            names = [name for name in system.ls(match, detail=False) if _native.is_part(posixpath.basename(name))]
            paths += _native.in_natural_order(names)
    if not paths:
        raise FileNotFoundError(errno.ENOENT, "no file matches", pattern)
    return [File(system, path) for path in paths]
