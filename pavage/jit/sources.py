"""A checksum of all the source that a compiled loop can depend on.

Numba watches only the loop's own file. But its machine code also holds the helpers, constants and
tuple layouts of every module that the file imports, and of those that they import.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

# Parsing the files properly would take longer than loading the compiled code.
_FROM_IMPORT = re.compile(r"^ *from (pavage\b|\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_PLAIN_IMPORT = re.compile(r"^ *import pavage\b([\w.]*)", re.MULTILINE)


def _imported_paths(file: Path, source: str) -> Iterator[Path]:
    """Each module of Pavage that the source may import, as a path without an ending."""
    for start, dotted, names in _FROM_IMPORT.findall(source):
        folder = _PACKAGE if start == "pavage" else file.parents[len(start) - 1]
        module = folder.joinpath(*dotted.split("."))
        yield module
        if module.is_dir():  # what is taken from a folder may be a module too
            yield from (module / name for name in re.findall(r"\w+", names))
    for dotted in _PLAIN_IMPORT.findall(source):
        yield _PACKAGE.joinpath(*dotted.split("."))


@cache
def _read(file: Path) -> tuple[int, set[Path]]:
    """A file's own checksum, and the files that it imports."""
    source = file.read_text(encoding="utf-8")
    candidates = (
        path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        for path in _imported_paths(file, source)
    )
    return zlib.crc32(source.encode()), set(filter(Path.is_file, candidates))


def checksum(file: Path) -> str:
    """It depends on neither where the files are nor when they were written."""
    checksums: dict[Path, int] = {}
    waiting = {file}
    while waiting:
        source = waiting.pop()
        checksums[source], imported = _read(source)
        waiting |= imported - checksums.keys()
    return f"{zlib.crc32(repr(sorted(checksums.values())).encode()):08x}"
