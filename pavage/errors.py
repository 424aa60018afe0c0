"""The ways a request can fail. The command line maps each to an exit status."""

from __future__ import annotations

import errno

from pavage.kernel.errors import CheckFailed as CheckFailed
from pavage.kernel.errors import require as require

KeyPath = tuple[str | int, ...]


class BadInput(ValueError):
    """Something the user wrote cannot be used. The message names the cause and the likely fix."""

    def __init__(self, cause: str, path: KeyPath = (), where: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path  # keys and list positions, from the top of the spec
        self.where = where  # "file:line", once known

    def __str__(self) -> str:
        keys = ".".join(key for key in self.path if isinstance(key, str))
        return ": ".join(part for part in (self.where, keys, self.cause) if part)


class Unsupported(BadInput):
    """A backend or a file format cannot take this problem, or is not installed."""


class SolverFailed(Exception):
    """A solver crashed or returned an error."""


class Contradiction(CheckFailed):
    """A checked solution refutes what a method has claimed, so nothing known can be trusted."""


def disk_full(error: BaseException) -> str | None:
    """The reason to give, if this error says that a temporary file could not grow."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        cause = f"the disk for temporary files is full ({error.strerror})"
        return f"{cause}; free some space, or set TMPDIR to another folder"
    return None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. `result` is the best that had been found, if anything."""

    def __init__(self, result: object = None) -> None:
        super().__init__()
        self.result = result


class under:
    """Bad input found in this `with` block lies under these keys.

    Each spec enters dozens of these, and a class costs a third of what a generator would.
    """

    def __init__(self, *keys: str | int) -> None:
        self.keys = keys

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, BadInput):
            error.path = (*self.keys, *error.path)
