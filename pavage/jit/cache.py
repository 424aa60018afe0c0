"""Compiled loops on disk. Importing this module imports Numba.

Numba's own cache ignores a folder that it cannot write in, even for reading, and so finds nothing
in a read-only container. This one takes its place, through private parts of Numba. That is why
`pyproject.toml` allows only the versions that have been tried.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core import caching
from numba.core.compiler import CompileResult

from pavage.jit.folders import folders_for
from pavage.jit.sources import checksum


class LoopCache(caching.NullCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], needs_libraries: bool) -> None:
        self._needs_libraries = needs_libraries
        source = Path(function.__code__.co_filename)
        versions = f"{sys.implementation.cache_tag}{sys.abiflags}.numba-{numba.__version__}"
        name = f"{source.stem}.{function.__name__}.{checksum(source)}.{versions}"

        def index_in(folder: Path) -> Any:
            return caching.IndexDataCacheFile(str(folder), name, source_stamp=None)

        folders = folders_for(source)
        self._writable = index_in(folders.writable) if folders.writable else None
        self._readable = list(map(index_in, folders.readable))

    def load_overload(self, signature: Any, context: Any) -> Any:
        if self._needs_libraries:
            context.refresh()  # imports Numba's libraries, and SciPy
        key = signature, context.codegen().magic_tuple()  # which names the processor
        for index in self._readable:
            with suppress(OSError):
                if saved := index.load(key):
                    return CompileResult._rebuild(context, *saved)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        holds_addresses = compiled.library.has_dynamic_globals  # of use to no other process
        if self._writable and not holds_addresses:
            with suppress(OSError):  # on a full disk, the next process compiles again
                self._writable.save((signature, compiled.codegen.magic_tuple()), compiled._reduce())
