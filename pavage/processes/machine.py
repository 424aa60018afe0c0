"""What this machine has to give, within the limits of a container or a Slurm job."""

from __future__ import annotations

import os
import resource
import sys
import time
from contextlib import suppress

from pavage.processes import cgroups

_MEMORY_SHARE = 0.8  # so that a job ends as `unknown` before the system starts killing


def _from_slurm(name: str) -> int:
    """0 stands for no limit, as it does in Slurm."""
    value = os.environ.get(f"SLURM_{name}", "")
    return int(value) if value.isdecimal() else 0


def _slurm_cores() -> int:
    return _from_slurm("CPUS_PER_TASK") or _from_slurm("CPUS_ON_NODE")


def cores() -> int:
    present = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(filter(None, [present, _slurm_cores(), *cgroups.core_limits()]))


def total_memory() -> int:
    """In bytes."""
    present = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    megabytes = _from_slurm("MEM_PER_NODE") or _from_slurm("MEM_PER_CPU") * _slurm_cores()
    return min(filter(None, [present, megabytes * 2**20, *cgroups.memory_limits()]))


def default_memory() -> int:
    return int(_MEMORY_SHARE * total_memory())


def cpu_seconds(running_too: bool = False) -> float:
    """Of this process and of the programs that it has run. Those still running take a while."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    total = time.process_time() + ended.ru_utime + ended.ru_stime
    if running_too:
        import psutil

        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                times = child.cpu_times()
                total += times.user + times.system + times.children_user + times.children_system
    return total
