"""The same jobs on Dask distributed.

Dask cannot stop a call into C, and a crash would take other tasks with it. So each task only
watches over a process of its own, as the local pool does.
"""

from __future__ import annotations

import logging
import queue
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pavage import __version__
from pavage.errors import BadInput, SolverFailed
from pavage.runner.jobs import Finished, Job, Stream, Work
from pavage.runner.pool import REMOTE, Backlog, Lane, finished_jobs
from pavage.spec.values import shown

_POLL_SECONDS = 0.2  # so that progress is shown and saved while no job ends
_RETRY_SECONDS = 0.02  # before a lost task is looked at again
_AGES = 1e9  # as the seconds of a chunk that killed its workers, so that the next ones hold one job
_CONNECT_SECONDS = 10
_WORKERLESS_SECONDS = 300  # as long as a queueing system may need to start some
_SAME_VERSION = f"it and its workers need Pavage {__version__}"

_thread = threading.local()


def run_chunk(work: Work, parcel: _Parcel, version: str) -> tuple[list[Finished], float]:
    """On a Dask worker: the results of the first few jobs, and the time that they took."""
    if version != __version__:
        raise BadInput(f"a worker has Pavage {__version__}, not {version}")
    if not hasattr(_thread, "lane"):
        _thread.lane = Lane()
    lane: Lane = _thread.lane
    finished: list[Finished] = []
    try:
        lane.start(work, parcel.jobs, 2 * REMOTE.seconds)
        while lane.busy:
            finished += finished_jobs([lane])
    except BaseException:
        lane.close()
        raise
    return finished, time.monotonic() - lane.began


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each failure that is reported here in a line."""
    names = [name for name in [*logging.root.manager.loggerDict] if name.startswith("distributed")]
    levels = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def read_address(address: object) -> str:
    """Given anything else, Dask would hang, or start a cluster of its own."""
    match = re.fullmatch(r"((tcp|tls|wss?|ucx)://)?[^\s/]+:(\d{1,5})|inproc://\S+", str(address))
    if not match or int(match[3] or 0) > 65535:
        raise BadInput(f"{shown(address)} is no scheduler's address; write tcp://HOST:PORT")
    return match[0]


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise BadInput(
            '--scheduler needs Dask; run `pip install ".[cluster]"` in a clone of Pavage'
        ) from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = f"no Dask scheduler answers at {address} ({str(error).splitlines()[0]})"
        raise BadInput(f"{cause}; start one with `dask scheduler`") from None


def _lost(what: str) -> BadInput:
    return BadInput(f"{what}; the results so far are saved, so run again to resume")


def _results(work: Work, backlog: Backlog, client: Any) -> Stream:
    from distributed import KilledWorker

    running: dict[Any, list[Job]] = {}
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threads, counted, staffed = 0, 0.0, time.monotonic()
    while running or backlog.count:
        if (now := time.monotonic()) > counted + 1:
            if client.status != "running":
                raise _lost("the scheduler has gone")
            threads, counted = sum(client.nthreads().values()), now
            staffed = now if threads else staffed
            if now > staffed + _WORKERLESS_SECONDS:
                raise _lost("the cluster has no workers")
        while len(running) < 2 * threads and (chunk := backlog.take(threads)):
            future = client.submit(run_chunk, work, _Parcel(chunk), __version__, pure=False)
            running[future] = chunk
            future.add_done_callback(ended.put)
        try:
            future = ended.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            yield None
            continue
        if future.status in ("pending", "lost"):  # its worker died; Dask runs it again
            time.sleep(_RETRY_SECONDS)
            future.add_done_callback(ended.put)
            yield None
            continue
        if future.cancelled():
            raise _lost(f"the scheduler has gone, or cannot load the jobs ({_SAME_VERSION})")
        try:
            finished, seconds = future.result(timeout=_CONNECT_SECONDS)
        except TimeoutError:
            future.add_done_callback(ended.put)
            continue
        except KilledWorker:
            # Only a job that was alone in its task can be blamed.
            chunk, crash = running[future], SolverFailed("the cluster's workers died running this")
            finished = [work.cut_short(chunk[0], 0, crash, None, {})] if len(chunk) == 1 else []
            seconds = _AGES
        except Exception as error:
            raise _lost(f"the scheduler reports {error!r} ({_SAME_VERSION})") from None
        backlog.settle(len(finished), seconds, running.pop(future)[len(finished) :])
        future.release()
        yield from finished


class _Parcel:
    """Dask would search a bare list for tasks, and rebuild it."""

    def __init__(self, jobs: list[Job]) -> None:
        self.jobs = jobs


def run_on_cluster(work: Work, backlog: Backlog, address: str) -> Stream:
    """Yields results as they come, and None now and then while there are none."""
    client = _connect(address)
    with _quiet_dask():
        try:
            yield from _results(work, backlog, client)
        except OSError:
            raise _lost("the scheduler has gone") from None
        finally:
            with suppress(OSError):
                client.close(timeout=2)
