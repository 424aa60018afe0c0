"""Worker processes that can always be stopped, and the one watchdog that enforces their limits."""

from pavage.processes.inside import (
    Headway,
    LimitReached,
    announce,
    clock,
    portable,
    publish,
    report_headway,
)
from pavage.processes.machine import cores, cpu_seconds, default_memory, total_memory
from pavage.processes.surroundings import callers_environment, set_own_default
from pavage.processes.watchdog import POLL_SECONDS, attend, call
from pavage.processes.worker import Message, Worker

__all__ = [
    "POLL_SECONDS",
    "Headway",
    "LimitReached",
    "Message",
    "Worker",
    "announce",
    "attend",
    "call",
    "callers_environment",
    "clock",
    "cores",
    "cpu_seconds",
    "default_memory",
    "portable",
    "publish",
    "report_headway",
    "set_own_default",
    "total_memory",
]
