"""What a study ran on."""

from __future__ import annotations

import platform
import re
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from pavage import __version__
from pavage.processes import cores, total_memory
from pavage.runner.jobs import Fields
from pavage.scheduling.registry import registered

_LIBRARIES = ("numpy", "numba", "python-sat", "pindakaas", "highspy", "pulp", "cbcbox", "ortools")
_LIBRARY_OF = {"pysat": "python-sat", "highs": "highspy", "pulp": "pulp", "cpsat": "ortools"}


def _processor() -> str:
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        for line in lines:
            if named := re.match(r"model name\s*:\s*(.+)", line):
                return named[1]
    return platform.machine()


def machine() -> Fields:
    return {
        "system": f"{platform.system()} {platform.release()}",
        "processor": _processor(),
        "cores": cores(),
        "memory": total_memory(),
    }


@cache
def versions() -> dict[str, str]:
    from importlib.metadata import PackageNotFoundError, version

    found = {"pavage": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    return found


def solver_version(backend: str) -> str | None:
    """Of the library behind a built-in backend. A user's own backend has none."""
    family = backend.partition(":")[0]
    if family in registered:
        return None
    library = _LIBRARY_OF.get(family, "pavage")
    return f"{library} {versions().get(library, '?')}"


def setting() -> Fields:
    return {
        "started": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
        "machine": machine(),
        "versions": versions(),
    }
