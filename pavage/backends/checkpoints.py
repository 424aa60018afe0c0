"""Files from which a method goes on in a later run. They are no evidence: `verify` reads none."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from pavage.processes import clock

_LEAST_GAP_SECONDS = 0.2  # between two saves
_GAP_PER_SAVE = 10  # times as long as the last save took


class Checkpoints(NamedTuple):
    """Those of one problem or cube. Their files' names begin with the `stem`."""

    stem: Path
    subject: str  # a digest of the problem, the cube and the version of Pavage

    def of(self, stage: str, best: int | None) -> Checkpoint:
        return Checkpoint(Path(f"{self.stem}.{stage}.npz"), f"{self.subject} {stage} {best}")

    def discard(self) -> None:
        for file in self.stem.parent.glob(f"{self.stem.name}.*"):
            with suppress(OSError):
                file.unlink()


class Checkpoint:
    """The latest arrays of one stage of some work."""

    def __init__(self, file: Path, subject: str) -> None:
        self._file, self._subject = file, subject
        self._due = clock() + _LEAST_GAP_SECONDS

    def read(self) -> list[Any] | None:
        """None if the file is missing, damaged or about something else."""
        unreadable = (OSError, ValueError, LookupError, TypeError, EOFError, BadZipFile)
        with suppress(*unreadable), open(self._file, "rb") as file, np.load(file) as saved:
            subject, *arrays = (saved[name] for name in saved.files)
            if str(subject) == self._subject:
                return arrays
        return None

    @property
    def is_due(self) -> bool:
        return clock() > self._due

    def write(self, arrays: Sequence[Any]) -> None:
        """Whole or not at all. If the disk is full, the work goes on without it."""
        began, draft = clock(), self._file.with_suffix(".part")
        with suppress(OSError):
            draft.parent.mkdir(exist_ok=True)
            draft.unlink(missing_ok=True)
            try:
                with open(draft, "xb") as file:
                    np.savez(file, self._subject, *arrays)
                draft.replace(self._file)
            finally:
                draft.unlink(missing_ok=True)
        self._due = clock() + max(_LEAST_GAP_SECONDS, _GAP_PER_SAVE * (clock() - began))
