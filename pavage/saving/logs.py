"""Files that grow by whole lines, so that a killed run or a full disk damages no earlier line."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


def without_tiles(line: bytes) -> bytes:
    """A result's own tiles come last, and are most of it. If it has none, this may be no JSON."""
    end = line.rfind(b', "tiles": [')
    return line[:end] + b"}" if end > 0 else line


class Log:
    """Once it has been added to, it must be closed before its file is replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._descriptor: int | None = None

    def recovered(self) -> Iterator[tuple[int, bytes]]:
        """Each line after its offset. It makes the file, and removes a line that was cut short."""
        with open(self.path, "a+b") as file:
            file.seek(offset := 0)
            for line in file:
                if not line.endswith(b"\n"):
                    file.truncate(offset)
                    return
                yield offset, line
                offset += len(line)

    @contextmanager
    def reading(self) -> Iterator[Callable[[int], bytes]]:
        """Yields a function that gives the line at an offset."""
        with open(self.path, "rb") as file:

            def line_at(offset: int) -> bytes:
                file.seek(offset)
                return file.readline()

            yield line_at

    def append(self, line: bytes) -> int:
        """Adds a whole line or nothing. Returns its offset."""
        if self._descriptor is None:
            self._descriptor = os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o666)
        start, rest = os.lseek(self._descriptor, 0, os.SEEK_END), memoryview(line)
        try:
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]
        except BaseException:
            os.ftruncate(self._descriptor, start)
            raise
        return start

    def sync(self) -> None:
        """Waits until what was added is on the disk."""
        if self._descriptor is not None:
            os.fsync(self._descriptor)

    def close(self) -> None:
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)
