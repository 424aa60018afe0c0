"""The limits of Linux's control groups, which containers, systemd and Slurm set.

A process is in a group of each hierarchy, and is also bound by every group above that. Version 2
has one hierarchy. Version 1 has one for each controller, such as `cpu`, with other names for the
files.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path

_THIS_PROCESS = Path("/proc/self")
_CPU_FILES = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
_MEMORY_FILES = ("memory.max", "memory.high", "memory.limit_in_bytes")


def _text(file: Path) -> str:
    """Nothing, where the system has no such file."""
    with suppress(OSError):
        return os.fsdecode(file.read_bytes())
    return ""


def _groups(process: Path, controller: str) -> Iterator[Path]:
    """The folders of the process's group and of those above it, as far as they are mounted."""
    group_of: dict[str, Path] = {}  # by controller; version 2 names none
    for line in _text(process / "cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        group_of |= dict.fromkeys(controllers.split(","), Path(group))
    for line in _text(process / "mountinfo").splitlines():
        mount, _, system = line.partition(" - ")
        kind, *_, options = system.split(" ")
        if kind == "cgroup2":
            own = group_of.get("")
        elif kind == "cgroup" and controller in options.split(","):
            own = group_of.get(controller)
        else:
            continue
        # Names here have escapes, such as \040 for a space.
        top, folder = (
            os.fsdecode(os.fsencode(name).decode("unicode_escape").encode("latin-1"))
            for name in mount.split(" ")[3:5]
        )
        if own and own.is_relative_to(top):
            below = own.relative_to(top)
            yield from (folder / level for level in (below, *below.parents))


@cache
def core_limits(process: Path = _THIS_PROCESS) -> list[int]:
    """Each quota of processor time, in cores, rounded up."""
    limits = []
    for group in _groups(process, "cpu"):
        match " ".join(_text(group / name) for name in _CPU_FILES).split():
            case [quota, period] if quota.isdecimal():  # no limit is `max` or -1
                limits.append(ceil(int(quota) / int(period)))
    return limits


@cache
def memory_limits(process: Path = _THIS_PROCESS) -> list[int]:
    """In bytes."""
    files = (group / name for group in _groups(process, "memory") for name in _MEMORY_FILES)
    return [int(text) for text in map(_text, files) if text.strip().isdecimal()]
