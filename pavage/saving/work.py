"""How much work a saved file holds, measured without reading its tiles."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from math import prod
from pathlib import Path
from typing import Any, BinaryIO, Literal

import msgspec

from pavage.results.result import FINISHED, FORMAT, MAX_RESULT_BYTES, Status
from pavage.saving.logs import without_tiles
from pavage.spec import Spec
from pavage.spec.addresses import address_in
from pavage.spec.numbers import GAME_ID
from pavage.spec.writing import is_untouched

Form = Literal["results", "study", "puzzles", "game IDs"]

_EVIDENCE = {
    "certificate": "a proof",
    "heesch": "Heesch numbers",
    "placements": "counts by placement",
    "distribution": "a distribution",
    "map": "a map",
    "denominator": "a generating function",
}
_LONG_SIDE = 1_000  # partial theorems are compared on the sizes below this
# One puzzle exactly as `generate` writes it. Any key or comment that a user adds makes it theirs.
_PUZZLE = re.compile(
    r'name: ".* \(seed \d+\)"\n(?:topology: \S+\n)?set: .*\nnumbers: \|\n(?:  [\d. ]*\n)+'
)


class _Family(msgspec.Struct):
    status: str
    rows: tuple[int, int] = (1, 0)
    columns: tuple[int, int] = (1, 0)
    layers: tuple[int, int] = (1, 0)
    gaps: list[list[tuple[int, int]]] = []

    def open_sizes(self) -> int:
        """How many of its sizes with no very long side are unknown.

        With holes anywhere an unknown family overlaps the others, so those count against it.
        """
        axes = [gap for along in self.gaps for gap in along] or (
            self.rows,
            self.columns,
            self.layers,
        )
        boards = prod(len(range(first, _LONG_SIDE, step)) if step else 1 for first, step in axes)
        return boards if self.status == "unknown" else -boards * bool(self.gaps)


class _Summary(msgspec.Struct):
    """The fields of a result that tell its worth. Raw fields are skipped over, not parsed."""

    spec: dict[str, Any]
    status: Status
    format: int = FORMAT
    job: int | None = None
    objective: int | None = None
    bound: int | None = None
    count: str | None = None
    modulo: str | None = None
    at: str | None = None
    terms: list[msgspec.Raw] = []
    families: list[_Family] = []
    denominator: msgspec.Raw = msgspec.Raw()
    distribution: msgspec.Raw = msgspec.Raw()
    map: msgspec.Raw = msgspec.Raw()
    heesch: msgspec.Raw = msgspec.Raw()
    certificate: msgspec.Raw = msgspec.Raw()
    placements: msgspec.Raw = msgspec.Raw()


@dataclass(frozen=True)
class Work:
    form: Form
    answers: int  # results that say something, or puzzles
    finished: bool = True
    problem: dict[str, Any] | None = None  # the first spec, without its name
    evidence: frozenset[str] = frozenset()  # in words
    objective: int | None = None
    bound: int | None = None
    open_sizes: int = 0  # of a theorem

    def advantage_over(self, new: Work) -> str | None:
        """What would be lost if `new`, which is about the same problem, took this one's place."""
        implied = {"a remainder"} if "a count" in new.evidence else set()
        if lost := self.evidence - new.evidence - implied:
            return " and ".join(sorted(lost))
        if self.answers > max(new.answers, 1):
            return f"a longer list ({self.answers:,})"
        if new.finished:
            return None
        if self.finished and self.answers >= new.answers:
            return "a finished result"
        if self.answers > new.answers:
            return "a solution"
        if self.open_sizes < new.open_sizes and self.answers:
            return "a theorem that decides more sizes"
        return self._better_value(new)

    def _better_value(self, new: Work) -> str | None:
        if self.objective is None or new.objective is None:
            return None
        goal = Spec(self.problem or {}).objective
        if goal and goal.better(self.objective, new.objective):
            return f"a better solution ({self.objective:,})"
        if goal and self.objective == new.objective and self.bound is not None:
            tighter = new.bound is None or goal.better(new.bound, self.bound)
            return f"a tighter bound ({self.bound:,})" if tighter else None
        return None


def work_in(path: Path) -> Work | None:
    """None if this is no file of results or puzzles as Pavage writes them."""
    try:
        with open(path, "rb") as file:
            start = file.peek().lstrip()[:1]
            if not start:
                return Work("results", 0) if not file.peek() else None
            return _results_in(file) if start == b"{" else _puzzles_in(file)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        return None


def _summary(line: bytes) -> _Summary:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(without_tiles(line), type=_Summary)
    return msgspec.json.decode(line, type=_Summary)


def _results_in(file: BinaryIO) -> Work | None:
    line = file.readline(MAX_RESULT_BYTES)
    if not line.endswith((b"}\n", b"}\r\n")):  # one result that another program has indented
        line += file.read(MAX_RESULT_BYTES)
    first = last = _summary(line)
    if first.format != FORMAT:
        return None
    answers = int(first.status in (*FINISHED, "feasible", "partial"))
    for line in file:
        if line.isspace() or (line.startswith(b"{") and not line.endswith(b"\n")):
            continue  # a killed run leaves its last line cut short
        last = _summary(line)
        answers += last.status != "unknown"
    evidence = {words for name, words in _EVIDENCE.items() if getattr(first, name)}
    if first.at:
        evidence.add("a far term")
    elif first.count is not None and first.status != "impossible":
        evidence.add("a remainder" if first.modulo else "a count")
    answers = max(answers, len(first.terms))
    return Work(
        "results" if first.job is None else "study",
        answers,
        finished=last.status in FINISHED,
        problem={key: value for key, value in first.spec.items() if key != "name"},
        evidence=frozenset(evidence),
        objective=first.objective,
        bound=first.bound,
        open_sizes=sum(family.open_sizes() for family in first.families),
    )


def _is_game_id(line: str) -> bool:
    """Whether a line has an ID or an address, and nothing that a user has added."""
    game = address_in(line) or GAME_ID.match(line)
    return bool(game and game[0] == line.strip())


def _puzzles_in(file: BinaryIO) -> Work | None:
    first = file.readline(MAX_RESULT_BYTES).decode()
    if _is_game_id(first):
        games = [first, *file.read().decode().split()]
        if all(map(_is_game_id, games)):
            return Work("game IDs", len(games))
    elif first.startswith("name: "):
        puzzles = re.split("(?m)^---\n", first + file.read().decode())
        if all(_PUZZLE.fullmatch(puzzle) or is_untouched(puzzle) for puzzle in puzzles):
            return Work("puzzles", len(puzzles))
    return None
