"""Finding, as a batch goes, the jobs whose problem is an image of one that has been answered."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from pavage.backends.base import Run
from pavage.errors import BadInput
from pavage.processes import clock
from pavage.results.result import SETTLED
from pavage.runner.images.turns import class_of
from pavage.runner.jobs import Finished, Job, named_backend
from pavage.runner.store import Store, summary_of

_WORTH_SECONDS = 0.005  # a quicker answer costs less to find again than to carry over
_SECONDS_PER_BYTE = 1e-6  # and so does a long one that was quick
_SEARCH_SHARE = 0.25  # of the time that answers worth keeping took, for looking for their images
_FIRST_SECONDS = 0.003  # likewise, before any job has ended
_MOST_KEPT = 500_000  # classes, at about 150 bytes each


class Originals:
    """Gives an image the line of its original, and holds it back while that is still running.

    Finding a job's class costs a good part of a quick job. So with the quick methods it is done
    only while slow jobs pay for it, and a sweep of quick jobs goes at full speed.
    """

    def __init__(self, store: Store, task: str, run: Run) -> None:
        self.store = store
        self.always = task == "count" or getattr(named_backend(run.backend), "takes_rows", False)
        self.budget = _FIRST_SECONDS
        self.barred = run.unique  # a second solution, or a proof of none, is not carried over
        self.answered: dict[bytes, int] = {}  # the original's job, by class
        self.running: dict[int, tuple[Job, bytes | None]] = {}  # with its class, if that is known
        self.held: dict[bytes, list[Job]] = {}  # by the class of a running job
        self.released: deque[tuple[Job, bytes]] = deque()

    def _class_of(self, job: Job) -> bytes | None:
        if self.barred or not job.member.values:
            return None
        began = clock()
        try:
            return class_of(job.member.spec())
        except BadInput:
            return None
        finally:
            self.budget -= clock() - began

    def _is_worth_keeping(self, seconds: float, size: int) -> bool:
        return self.always or seconds > max(_WORTH_SECONDS, size * _SECONDS_PER_BYTE)

    def _keep(self, job: Job, key: bytes | None, line: bytes) -> None:
        fields = summary_of(line)
        seconds = fields.get("seconds", 0)
        is_original = fields["status"] in SETTLED and "image_of" not in fields
        if is_original and self._is_worth_keeping(seconds, len(line)):
            self.budget += _SEARCH_SHARE * seconds
            if len(self.answered) < _MOST_KEPT and (key := key or self._class_of(job)):
                self.answered.setdefault(key, job.number)

    def remember(self, job: Job) -> None:
        """Takes note of a job that an earlier run has done."""
        if job.member.values:
            for line in self.store.lines([job.number]):
                self._keep(job, None, line)

    def _with_original(self, job: Job, key: bytes) -> Job:
        if key not in self.answered:
            return job
        (line,) = self.store.lines([self.answered[key]])
        return job._replace(original=line)

    def admit(self, job: Job) -> Job | None:
        """The job as it is to run, or None if it waits for its original."""
        key = self._class_of(job) if self.always or self.budget > 0 else None
        if key and key in self.held:
            self.held[key].append(job)
            return None
        if key and key in self.answered:
            return self._with_original(job, key)
        if key:
            self.held[key] = []
        self.running[job.number] = job, key
        return job

    def take_released(self) -> Iterator[Job]:
        while self.released:
            job, key = self.released.popleft()
            yield self._with_original(job, key)

    def finish(self, finished: Finished) -> None:
        if finished.number in self.running:
            job, key = self.running.pop(finished.number)
            if self._is_worth_keeping(finished.seconds, len(finished.line)):
                self._keep(job, key, finished.line)
            if key:
                self.released += ((image, key) for image in self.held.pop(key))
