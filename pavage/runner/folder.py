"""A study's folder: the names of its files, its lock, and what study.json says."""

from __future__ import annotations

import fcntl
import json
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pavage.errors import BadInput
from pavage.results.proof_files import SUFFIX
from pavage.runner.jobs import PROOFS, Fields
from pavage.runner.machine import setting
from pavage.saving.drafts import Content, Draft

FOLDER_FORMAT = 2
STUDY, JOBS, RESULTS, RETRIES = "study.json", "jobs.txt", "results.jsonl", "retries.jsonl"
TABLE, REPORT, LATEX = "results.csv", "report.html", "report.tex"
SOURCES = "report.json"  # in place of study.json, in the folder of a merged report
PLOTS, TABLES = "plots", "tables"
PAIRS = "pairs.csv"
SELECTION = "selection"  # a folder, for a report on part of the study
CUBES = "cubes.jsonl"  # of a problem that was split
UNFINISHED = "unfinished"  # a folder of what such a problem needs only until it has its answer
NOTES = "notes.jsonl"  # of the search for a theorem
OWN_FILES = (
    *(STUDY, JOBS, RESULTS, RETRIES, CUBES, UNFINISHED, NOTES),
    *(TABLE, PAIRS, REPORT, LATEX, SOURCES, PLOTS, TABLES, PROOFS),
)
ANOTHER_FOLDER = "name another folder with --out"

_OTHER = {"problems": "other problems", "spec": "another problem"}  # too long to be quoted
_KEPT_SAFE = (STUDY, RESULTS, CUBES)  # the other files can be made again from these
_LOCK_TRIES, _LOCK_PAUSE = 10, 0.03  # the workers of a killed run take a moment to go


def new_record(study: Fields) -> Fields:
    """What study.json says of a study that starts now."""
    return {"format": FOLDER_FORMAT, "study": study, **setting()}


class Folder:
    def __init__(self, path: object) -> None:
        if not isinstance(path, str | os.PathLike) or os.fspath(path) in ("", "-"):
            raise BadInput("name a folder for the results, as in --out results")
        self.path = Path(path)
        if self.path.exists() and not self.path.is_dir():
            raise self.refusal("this is a file; name a folder")

    def __truediv__(self, name: str) -> Path:
        return self.path / name

    def refusal(self, cause: str) -> BadInput:
        return BadInput(cause, where=str(self.path))

    def other_study(self, difference: str) -> BadInput:
        return self.refusal(f"this folder holds a different study ({difference}); {ANOTHER_FOLDER}")

    def record(self) -> Fields | None:
        """The content of study.json, if there is one."""
        if not (self / STUDY).exists():
            return None
        try:
            record = dict(json.loads((self / STUDY).read_bytes()))
            if (version := record["format"]) not in range(1, FOLDER_FORMAT + 1):
                raise self.refusal(f"folder format {version!r} is unknown here; upgrade Pavage")
            record["study"] = dict(record["study"])
        except BadInput:
            raise
        except (ValueError, TypeError, KeyError, RecursionError):
            raise self.refusal(f"its {STUDY} is not one of Pavage's; {ANOTHER_FOLDER}") from None
        return record

    def record_of(self, study: Fields) -> Fields | None:
        """Likewise, but it refuses a folder with another study, or files that this one writes."""
        self.require_unused(STUDY)
        record = self.record()
        for key in (*study, "turns_only"):  # which is left out unless it is true
            if record and (was := record["study"].get(key)) != study.get(key):
                raise self.other_study(_OTHER.get(key, f"{key}: {was}"))
        return record

    def require_unused(self, marker: str) -> None:
        """Refuses a folder with files that would be overwritten, unless it has `marker`."""
        if not (self / marker).exists():
            for name in OWN_FILES:
                if (self / name).exists():
                    raise self.refusal(f"this folder already has a {name}; {ANOTHER_FOLDER}")

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot be written: {error.strerror}; put that right and run again to resume"
            raise self.refusal(cause) from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Makes the folder if need be, and keeps other runs out of it."""
        with ExitStack() as stack:
            with self.writing():
                self.path.mkdir(parents=True, exist_ok=True)
                lock = stack.enter_context(open(self / ".lock", "ab"))
                self._take(lock.fileno())
            stack.callback(fcntl.flock, lock, fcntl.LOCK_UN)
            yield

    def _take(self, lock: int) -> None:
        for _ in range(_LOCK_TRIES):
            with suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            time.sleep(_LOCK_PAUSE)
        raise self.refusal(f"this folder is in use by another run; wait, or {ANOTHER_FOLDER}")

    def replace(self, name: str, content: Content) -> None:
        """Writes a file of the locked folder, whole or not at all."""
        with _OwnDraft(self, name) as draft:
            draft.write(content)
            draft.place(durable=name in _KEPT_SAFE or name.endswith(SUFFIX))

    def replace_json(self, name: str, value: Fields) -> None:
        self.replace(name, [json.dumps(value, indent=2), "\n"])


class _OwnDraft(Draft):
    """It replaces a link that was left in the folder, and the draft of any run that was killed."""

    def __init__(self, folder: Folder, name: str) -> None:
        super().__init__(folder / name)
        self._folder, self._target = folder, self.path

    def _writing(self) -> AbstractContextManager[None]:
        return self._folder.writing()

    def _open(self) -> BinaryIO:
        self.path.parent.mkdir(exist_ok=True)
        self.temporary = self._folder / ".part"
        self.temporary.unlink(missing_ok=True)
        return open(self.temporary, "xb")
