"""Workers, awaited. The server has one thread, which no spec may hold up and which can fork."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pavage.editor.questions import Answer
from pavage.errors import BadInput, CheckFailed, SolverFailed
from pavage.processes import POLL_SECONDS, LimitReached, Worker, attend
from pavage.spec.source import confined_to

T = TypeVar("T")

FAILURES = (BadInput, CheckFailed, SolverFailed, LimitReached)

_FORSAKEN_SECONDS = 300  # after which a job that no page asks about is stopped


def _confined(folder: Path, job: Callable[..., T], *arguments: Any) -> T:
    with confined_to(folder):
        return job(*arguments)


async def _word_from(worker: Worker) -> None:
    """Returns once it has sent something, or it is time to look at its limits."""
    loop, ready, descriptor = asyncio.get_running_loop(), asyncio.Event(), worker.fileno()
    loop.add_reader(descriptor, ready.set)
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(POLL_SECONDS):
                await ready.wait()
    finally:
        loop.remove_reader(descriptor)


async def _outcome(worker: Worker, progress: Callable[[Any], None] | None = None) -> Any:
    """Cancelling this kills the worker, and all that it has started."""
    while True:
        try:
            await _word_from(worker)
        except asyncio.CancelledError:
            worker.kill()
            raise
        for _, (kind, content) in attend([worker], 0):
            if kind == "done":
                return content
            if kind == "error":
                raise content
            if progress:
                progress(content)


class Desk:
    """One worker for the short tasks of every page, in turn: reading, editing and saving."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._turn = folder, asyncio.Lock()
        self._worker: Worker | None = None

    async def do(self, seconds: float, job: Callable[..., T], *arguments: Any) -> T:
        async with self._turn:
            if not (self._worker and self._worker.reusable()):
                self.close()
                self._worker = Worker()
            self._worker.limit(seconds)
            self._worker.start(_confined, self._folder, job, *arguments)
            try:
                return await _outcome(self._worker)  # type: ignore[no-any-return]
            except LimitReached as limit:
                raise BadInput(f"this is too large for the page ({limit}); use a command") from None

    def close(self) -> None:
        if self._worker:
            self._worker.kill()


class Job:
    """One question, in a worker of its own. A list of solutions keeps it for the next one."""

    def __init__(self, folder: Path, is_list: bool) -> None:
        self._folder, self._is_list, self._worker = folder, is_list, Worker()
        self._task: asyncio.Task[None] | None = None
        self._started = self._asked_about = time.monotonic()
        self._is_provisional = False  # whether the last answer is only progress
        self.answers: list[Answer] = []
        self.failure: Exception | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._task and not self._task.done())

    @property
    def has_more(self) -> bool:
        return self._is_list and self._worker.alive

    def start(self, job: Callable[..., Answer | None], *arguments: Any) -> None:
        self._started = time.monotonic()
        self._worker.limit()
        self._worker.start(_confined, self._folder, job, *arguments)
        self._task = asyncio.create_task(self._run())

    def _keep(self, answer: Answer, is_provisional: bool = True) -> None:
        if self._is_provisional:
            self.answers.pop()
        self.answers.append(answer)
        self._is_provisional = is_provisional

    async def _run(self) -> None:
        answer = None
        try:
            if answer := await _outcome(self._worker, self._keep):
                self._keep(answer, is_provisional=False)
        except FAILURES as error:
            self.failure = error
        if not (self._is_list and answer and answer.result and answer.result.solution):
            self._worker.kill()

    async def news(self, seconds: float) -> dict[str, Any]:
        """Waits so long for the end."""
        self._asked_about = time.monotonic()
        if self._task:
            await asyncio.wait([self._task], timeout=seconds)
        status = "getting ready, just this once" if self._worker.compiling else self._worker.status
        return {
            "running": self.is_running,
            "seconds": time.monotonic() - self._started,
            "status": status,
            "hasMore": self.has_more,
        }

    @property
    def is_forsaken(self) -> bool:
        return self.is_running and time.monotonic() - self._asked_about > _FORSAKEN_SECONDS

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._worker.kill()
