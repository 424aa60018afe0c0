"""A split problem's folder: its cubes, which are saved as they are settled, and its result."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import compress

from pavage import __version__
from pavage.backends.checkpoints import Checkpoints
from pavage.kernel.cubes import Case, seal
from pavage.kernel.digests import digest
from pavage.kernel.saved import with_proof_file
from pavage.results.proof_files import SUFFIX, as_saved, chunks_of, file_of
from pavage.runner.answers import UNREADABLE, AnswerFolder, checksum
from pavage.runner.folder import CUBES, UNFINISHED, Folder
from pavage.runner.jobs import PROOFS, Fields
from pavage.saving.logs import Log
from pavage.spec import Spec

_CUBE_PROOF = "cube-"  # how the name of such a file begins
_TRIES = f"{UNFINISHED}/tries.json"
_CHECKPOINTS = "checkpoint-"


@dataclass(eq=False)
class Cube:
    path: tuple[int, ...] = ()  # which part it is of each split
    case: Case = field(default_factory=list)
    copies: int = 1  # of it under symmetry
    share: float = 1.0  # a guess at its part of all the work
    is_too_hard: bool = False  # and so is to be split
    is_atom: bool = False  # which cannot be split
    was_stopped: bool = False  # and is to go on, or be tried again, before any other
    doublings: int = 0  # of the time that it is given


class Journal(AnswerFolder):
    """Of a locked folder. A line counts once it is whole and on the disk, so a kill loses none."""

    def __init__(self, folder: Folder, study: Fields, spec: Spec) -> None:
        super().__init__(folder, study)
        self.spec = spec
        self._cubes = Log(folder / CUBES)
        self.open: dict[tuple[int, ...], Cube] = {(): Cube()}
        self.leaves = 0
        self.total = 0  # of their counts
        self.dropped = 0  # lines that were not as they had been saved
        self.history: list[tuple[str, float, float]] = []  # of each leaf: method, share, seconds
        self._old_checkpoints = self._checkpoint_times()

    def recover(self, best: int | None) -> None:
        """Reads the cubes that are settled. `best` is the objective of the folder's solution."""
        with self.folder.writing():
            sound = [self._take_saved(text, best) for _, text in self._cubes.recovered()]
        if not all(sound):
            texts = (text for _, text in self._cubes.recovered())
            self.folder.replace(CUBES, compress(texts, sound))

    def _take_saved(self, text: bytes, best: int | None) -> bool:
        with suppress(*UNREADABLE):
            line, goal = json.loads(text), self.spec.objective
            cube, beaten = self.open[tuple(line["cube"])], line.get("best")
            proof = file_of(with_proof_file(line, self.folder.path).get("certificate"))
            intact = line["seal"] == seal(self.study, cube.case, line)
            reached = beaten is None or (
                goal and best is not None and not goal.better(beaten, best)
            )
            if intact and reached and line.get("checksum") == checksum(proof):
                self._take(cube, line)
                return True
        self.dropped += 1
        return False

    def _take(self, cube: Cube, line: Fields) -> list[Cube]:
        del self.open[cube.path]
        if "parts" not in line:
            self.leaves += 1
            self.total += cube.copies * int(line.get("count", 0))
            self.history.append((line["method"], cube.share, line["seconds"]))
            return []
        children = list(_children(cube, line))
        self.open |= {child.path: child for child in children}
        return children

    def add(self, cube: Cube, fields: Fields) -> list[Cube]:
        """Saves what settles a cube. Returns those that it was split into."""
        line = {"cube": cube.path, **fields}
        if proof := file_of(line.get("certificate")):
            name = f"{PROOFS}/{_CUBE_PROOF}{seal(self.study, cube.case, {})}{SUFFIX}"
            self.folder.replace(name, chunks_of(proof))
            line |= {
                "certificate": as_saved(line["certificate"], name),
                "checksum": checksum(proof),
            }
        line["seal"] = seal(self.study, cube.case, line)
        with self.folder.writing(), closing(self._cubes):
            self._cubes.append(json.dumps(line).encode() + b"\n")
            self._cubes.sync()
        self.checkpoints(cube).discard()
        return self._take(cube, line)

    def checkpoints(self, cube: Cube | None) -> Checkpoints:
        """None stands for the whole problem."""
        name = seal(self.study, cube.case, {}) if cube else digest(self.study)
        stem = self.folder.path.absolute() / UNFINISHED / f"{_CHECKPOINTS}{name}"
        return Checkpoints(stem, f"{__version__} {name}")

    def _checkpoint_times(self) -> set[int]:
        with suppress(OSError):
            files = (self.folder / UNFINISHED).glob(f"{_CHECKPOINTS}*.npz")
            return {file.stat().st_mtime_ns for file in files}
        return set()

    @property
    def has_new_checkpoint(self) -> bool:
        """Whether this run has saved one."""
        return not self._checkpoint_times() <= self._old_checkpoints

    def saved_tries(self) -> Fields:
        """What the last run noted of its tries. Nothing, unless that is just as it was saved."""
        with suppress(*UNREADABLE):
            tries = dict(json.loads((self.folder / _TRIES).read_bytes()))
            if tries["seal"] == seal([self.study, __version__], [], tries):
                return tries
        return {}

    def save_tries(self, tries: Fields) -> None:
        sealed = tries | {"seal": seal([self.study, __version__], [], tries)}
        self.folder.replace(_TRIES, [json.dumps(sealed), "\n"])

    def discard_tries(self) -> None:
        """For when there is an answer. Files that are not Pavage's stay."""
        with suppress(OSError):
            checkpoints = (self.folder / UNFINISHED).glob(f"{_CHECKPOINTS}*")
            for file in (self.folder / _TRIES, *checkpoints):
                file.unlink(missing_ok=True)
            (self.folder / UNFINISHED).rmdir()

    def discard_cubes(self) -> None:
        """For when the saved result stands by itself."""
        with self.folder.writing():
            for file in (self.folder / CUBES, *(self.folder / PROOFS).glob(f"{_CUBE_PROOF}*")):
                file.unlink(missing_ok=True)


def _children(cube: Cube, split: Fields) -> Iterator[Cube]:
    columns = zip(split["parts"], split["copies"], split["shares"], strict=True)
    for at, (part, copies, share) in enumerate(columns):
        case = [*cube.case, (split["row"], part)]
        yield Cube((*cube.path, at), case, cube.copies * copies, cube.share * share)
