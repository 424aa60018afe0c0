"""What a process inherits, which jobs and outside programs must find as their caller has it now."""

from __future__ import annotations

import os
import resource
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

_RESOURCES = [number for name, number in vars(resource).items() if name.startswith("RLIMIT_")]

_own_variables: dict[str, str] = {}  # those that Pavage has set, and its caller had not


class Environment(NamedTuple):
    """A process's variables, to be taken on by its workers."""

    variables: dict[bytes, bytes]
    own_variables: dict[str, str]

    @staticmethod
    def now() -> Environment:
        return Environment(dict(os.environb), dict(_own_variables))

    def take_on(self) -> None:
        os.environb.clear()
        os.environb.update(self.variables)
        _own_variables.clear()
        _own_variables.update(self.own_variables)


def set_own_default(name: str, value: str) -> None:
    """Sets a variable for Pavage's libraries only, unless the caller has set it."""
    if name not in os.environ:
        os.environ[name] = _own_variables[name] = value


@contextmanager
def callers_environment() -> Iterator[None]:
    """For starting an outside program, which must not see Pavage's own variables."""
    for name in _own_variables:
        os.environ.pop(name, None)
    try:
        yield
    finally:
        os.environ.update(_own_variables)


def _folder_identity() -> tuple[int, int] | None:
    """Its name would not do, since the folder may have been removed or replaced."""
    with suppress(OSError):
        folder = os.stat(os.curdir)
        return folder.st_dev, folder.st_ino
    return None


def _new_file_mode(scratch: str) -> int | None:
    """Shows the umask. `os.umask` reads it only by changing it, under the feet of other threads."""
    probe = os.path.join(scratch, "umask")
    with suppress(OSError):
        os.close(os.open(probe, os.O_CREAT, 0o777))
        mode = os.stat(probe).st_mode
        os.remove(probe)
        return mode
    return None


def inheritance(scratch: str) -> tuple[object, ...]:
    """All else that a worker would take from this process if it started now."""
    return (
        _folder_identity(),
        _new_file_mode(scratch),
        tempfile.gettempdir(),
        list(sys.path),
        (os.geteuid(), os.getegid(), os.getgroups()),
        os.getpriority(os.PRIO_PROCESS, 0),
        os.sched_getaffinity(0) if sys.platform == "linux" else None,
        [resource.getrlimit(number) for number in _RESOURCES],
    )
