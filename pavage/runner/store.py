"""A study's folder: its results, saved as they come, so that any run can be resumed.

results.jsonl only ever grows by whole lines or is replaced whole, so it never holds a job twice.
A second result for a job waits in retries.jsonl until the two files are merged.
"""

from __future__ import annotations

import fcntl
import json
import os
import time
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from pavage.errors import BadInput
from pavage.runner.jobs import Fields, Finished
from pavage.spec import Spec

FOLDER_FORMAT = 1
STUDY, RESULTS, RETRIES = "study.json", "results.jsonl", "retries.jsonl"
TABLE, REPORT, PLOTS, PROOFS = "results.csv", "report.html", "plots", "proofs"

_SYNC_SECONDS = 2.0
_ABSENT = -1


def summary_of(line: bytes) -> Fields:
    """A saved result without its tiles, which come last and are most of it."""
    if (cut := line.rfind(b', "tiles": [')) > 0:
        with suppress(ValueError):
            if "job" in (fields := json.loads(line[:cut] + b"}")):
                return fields  # type: ignore[no-any-return]
    return json.loads(line)  # type: ignore[no-any-return]


def _keeps_its_place(old: Fields, new: Fields) -> bool:
    """Whether a first result is better than what came of trying again."""
    if old["status"] != "feasible" or new["status"] == "optimal" or new.get("failure") == "wrong":
        return False
    goal = Spec(old["spec"]).objective
    return new["status"] != "feasible" or bool(
        goal and goal.better(old["objective"], new["objective"])
    )


class Results:
    """Reads a folder's results in the order of the jobs."""

    def __init__(self, folder: Path, jobs: int) -> None:
        self.folder = folder
        self.offsets = array("q", [_ABSENT]) * jobs  # of each job's line

    def lines(self, numbers: Iterable[int] | None = None) -> Iterator[bytes]:
        offsets = self.offsets if numbers is None else (self.offsets[n - 1] for n in numbers)
        with open(self.folder / RESULTS, "rb") as file:
            for offset in offsets:
                if offset != _ABSENT:
                    file.seek(offset)
                    yield file.readline()

    def summaries(self) -> Iterator[Fields]:
        return map(summary_of, self.lines())

    def __len__(self) -> int:
        return len(self.offsets) - self.offsets.count(_ABSENT)


class Store(Results):
    """`study` says what is run. Only the same study can open the folder again, one at a time."""

    def __init__(self, folder: Path, study: Fields, about: Fields) -> None:
        super().__init__(folder, study["jobs"])
        self.study, self.about = study, about
        self.damaged = 0  # lines that could not be read, whose jobs are run again
        self._files: dict[str, int] = {}
        self._synced = time.monotonic()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot be written: {error.strerror}; put that right and run again to resume"
            raise BadInput(cause, where=str(self.folder)) from None

    @contextmanager
    def opened(self, again: Callable[[Fields], bool]) -> Iterator[bytearray]:
        """Yields a flag for each job that is to run: it has no result, or `again` says so."""
        if self.folder.exists() and not self.folder.is_dir():
            raise BadInput("this is a file; name a folder", where=str(self.folder))
        with ExitStack() as stack:
            with self._writing():
                self.folder.mkdir(parents=True, exist_ok=True)
                self._check_study()  # before a lock file is left in someone else's folder
                lock = stack.enter_context(open(self.folder / ".lock", "ab"))
                self._lock(lock.fileno())
                stack.callback(fcntl.flock, lock, fcntl.LOCK_UN)
                self._check_study()
                if not (self.folder / STUDY).exists() or not self._has_results():
                    saved = {"format": FOLDER_FORMAT, "study": self.study, **self.about}
                    self.replace(STUDY, [json.dumps(saved, indent=2).encode(), b"\n"])
                stack.callback(self._close_files)
                pending = self._recover(again)
            yield pending

    def _has_results(self) -> bool:
        return (self.folder / RESULTS).exists() and (self.folder / RESULTS).stat().st_size > 0

    def _lock(self, descriptor: int) -> None:
        for _ in range(10):  # the workers of a killed run take a moment to go
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            time.sleep(0.03)
        cause = "this folder is in use by another run; wait for it, or name another with --out"
        raise BadInput(cause, where=str(self.folder))

    def _check_study(self) -> None:
        where, fix = str(self.folder), "name another folder with --out"
        if not (self.folder / STUDY).exists():
            for name in (RESULTS, RETRIES, TABLE, REPORT, PLOTS, PROOFS):
                if (self.folder / name).exists():
                    raise BadInput(f"this folder has a {name} but no {STUDY}; {fix}", where=where)
            return
        try:
            saved = json.loads((self.folder / STUDY).read_bytes())
            version, study = saved["format"], dict(saved.get("study", {}))
        except (ValueError, TypeError, KeyError, RecursionError):
            raise BadInput(f"its {STUDY} is not one of Pavage's; {fix}", where=where) from None
        if version != FOLDER_FORMAT:
            raise BadInput(
                f"folder format {version!r} is unknown here; upgrade Pavage", where=where
            )
        for key, value in self.study.items():
            if study.get(key) != value:
                what = "other problems" if key == "problems" else f"{key}: {study.get(key)}"
                raise BadInput(f"this folder holds a different study ({what}); {fix}", where=where)
        if self._has_results():
            self.about = {key: saved.get(key, value) for key, value in self.about.items()}

    def _scan(self, name: str) -> Iterator[tuple[int, Fields]]:
        """The offset and fields of each sound line. A last line that was cut short is removed."""
        with open(self.folder / name, "a+b") as file:
            file.seek(offset := 0)
            for line in file:
                if not line.endswith(b"\n"):
                    file.truncate(offset)
                    return
                try:
                    fields: Any = json.loads(line)
                    sound = {"spec", "status"} <= fields.keys() and type(fields["job"]) is int
                except (ValueError, KeyError, AttributeError, RecursionError):
                    sound = False
                if sound and 1 <= fields["job"] <= len(self.offsets):
                    yield offset, fields
                else:
                    self.damaged += 1
                offset += len(line)

    def _recover(self, again: Callable[[Fields], bool]) -> bytearray:
        pending, lines = bytearray(b"\1") * len(self.offsets), 0
        for offset, fields in self._scan(RESULTS):
            self.offsets[fields["job"] - 1] = offset
            pending[fields["job"] - 1] = again(fields)
            lines += 1
        if self.damaged or lines > len(self) or (self.folder / RETRIES).exists():
            self._merge()
            for fields in self.summaries():
                pending[fields["job"] - 1] = again(fields)
        return pending

    def _merge(self) -> None:
        retried = array("q", [_ABSENT]) * len(self.offsets)
        for offset, fields in self._scan(RETRIES):
            retried[fields["job"] - 1] = offset
        offsets = array("q", [_ABSENT]) * len(self.offsets)

        def merged() -> Iterator[bytes]:
            at = 0
            with (
                open(self.folder / RESULTS, "rb") as first,
                open(self.folder / RETRIES, "rb") as second,
            ):
                for index, places in enumerate(zip(self.offsets, retried, strict=True)):
                    lines = []
                    for file, place in zip((first, second), places, strict=True):
                        if place != _ABSENT:
                            file.seek(place)
                            lines.append(file.readline())
                    if len(lines) == 2 and _keeps_its_place(*map(summary_of, lines)):
                        lines.pop()
                    if lines:
                        offsets[index], at = at, at + len(lines[-1])
                        yield lines[-1]

        self.replace(RESULTS, merged())
        self.offsets = offsets
        (self.folder / RETRIES).unlink()

    def add(self, finished: Finished | None) -> None:
        """Saves a result. With None it only syncs, if that is due."""
        with self._writing():
            if finished:
                self._append(finished)
            if time.monotonic() > self._synced + _SYNC_SECONDS:
                self._sync()

    def _append(self, finished: Finished) -> None:
        name = RESULTS if self.offsets[finished.number - 1] == _ABSENT else RETRIES
        if name not in self._files:
            self._files[name] = os.open(self.folder / name, os.O_WRONLY | os.O_CREAT, 0o666)
        file, rest = self._files[name], memoryview(finished.line)
        start = os.lseek(file, 0, os.SEEK_END)
        try:
            while rest:
                rest = rest[os.write(file, rest) :]
            if name == RESULTS:
                self.offsets[finished.number - 1] = start
        except BaseException:
            if name == RESULTS:
                self.offsets[finished.number - 1] = _ABSENT
            os.ftruncate(file, start)
            raise

    def _sync(self) -> None:
        for file in self._files.values():
            os.fsync(file)
        self._synced = time.monotonic()

    def _close_files(self) -> None:
        while self._files:
            os.close(self._files.popitem()[1])

    def settle(self) -> None:
        """Brings results.jsonl up to date, and onto the disk."""
        with self._writing():
            self._sync()
            self._close_files()
            if (self.folder / RETRIES).exists():
                self._merge()

    def replace(self, name: str, content: Iterable[bytes]) -> None:
        """Writes a file of the folder, whole or not at all."""
        part = self.folder / ".part"
        with self._writing():
            try:
                with open(part, "wb") as file:
                    file.writelines(content)
                    if name in (STUDY, RESULTS):  # the others can be made again
                        file.flush()
                        os.fsync(file.fileno())
                (self.folder / name).parent.mkdir(exist_ok=True)
                part.replace(self.folder / name)
            finally:
                part.unlink(missing_ok=True)
