"""A split problem's folder: its cubes, which are saved as they are settled, and its result."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import compress

from pavage.kernel.cubes import Case, seal
from pavage.kernel.saved import with_proof_file
from pavage.results.proof_files import SUFFIX, as_saved, chunks_of, file_of
from pavage.runner.answers import UNREADABLE, AnswerFolder, checksum
from pavage.runner.folder import CUBES, Folder
from pavage.runner.jobs import PROOFS, Fields
from pavage.saving.logs import Log
from pavage.spec import Spec

_CUBE_PROOF = "cube-"  # how the name of such a file begins


@dataclass(eq=False)
class Cube:
    path: tuple[int, ...] = ()  # which part it is of each split
    case: Case = field(default_factory=list)
    copies: int = 1  # of it under symmetry
    share: float = 1.0  # a guess at its part of all the work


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
        return self._take(cube, line)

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
