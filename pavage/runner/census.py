"""A census in brief: what a batch of `plane` or `classify` has found, by grid and size of piece."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pavage.results.result import lacks_heesch
from pavage.runner.jobs import Fields
from pavage.runner.problems import problem_name
from pavage.spec.piece_names import DRAWINGS
from pavage.spec.sweep import values_text

TILES, IMPOSSIBLE, OPEN, UNKNOWN, ERROR = "tiles", "impossible", "open", "unknown", "error"

# For each task, the outcomes that have a column, and its head.
_HEADS = {
    "classify": {TILES: "tile some", IMPOSSIBLE: "tile none", OPEN: "open"},
    "plane": {TILES: "tile", IMPOSSIBLE: "do not", UNKNOWN: "unknown"},
}
# Those whose pieces are named, and the words before those names.
_NAMED = {
    "classify": {TILES: "Tile some board", IMPOSSIBLE: "Tile no board", OPEN: "Open"},
    "plane": {UNKNOWN: "Unknown"},
}
_OF_A_KIND = ("holes", "fault_free", "tatami")
_MOST_NAMES = {"classify": 120, "plane": 12}  # in a sentence


class Subject(NamedTuple):
    """What the jobs of one row are about. Rows are sorted by these."""

    grid: str
    kind: str  # such as "one-sided" or "mxn, torus"
    size: int  # the cells of the piece; 0 if there are several pieces


class Column(NamedTuple):
    head: str
    words: str  # by which a report's filter finds its jobs
    counts: list[int]  # for each row


def _lone_piece(spec: Fields) -> Fields | None:
    """The entry of a saved spec that has one piece. The spec may be one that was refused."""
    pieces = spec.get("pieces", [{"piece": "domino"}])
    is_lone = isinstance(pieces, list) and len(pieces) == 1 and isinstance(pieces[0], dict)
    return pieces[0] if is_lone else None


def lone_drawing(spec: Fields) -> object:
    """Of that piece: rows parted by `/` and layers by `|`, or on a lattice its cells."""
    if not isinstance(drawing := (_lone_piece(spec) or {}).get("piece"), dict):
        return DRAWINGS.get(str(drawing))
    layers = drawing.get("layers") or [drawing.get("picture", "")]
    return drawing.get("cells") or "|".join(map(str, layers)).replace("\n", "/")


def piece_name(fields: Fields) -> str:
    """What lists call the piece of a saved line, or else its problem."""
    entry = _lone_piece(fields["spec"]) or {}
    name = entry.get("name") or entry.get("piece")
    if not isinstance(name, str) or name == "piece-1":
        return problem_name(fields)
    # Each file of shapes numbers its own from 1.
    return str(fields.get("source") or name) if name.startswith("shape-") else name


def outcome_of(fields: Fields) -> str:
    """Of a saved line."""
    status = fields["status"]
    if status in ("error", "unsupported"):
        return ERROR
    if "shape" not in fields["spec"]:
        return TILES if status == "solved" else str(status)
    families = fields.get("families", ())
    if families and "holes" in fields["spec"]:
        from pavage.results.verdicts import tiled_boards

        if tiled_boards(fields["spec"], families):
            return TILES
    elif any(family["status"] == "solved" for family in families):
        return TILES
    return IMPOSSIBLE if status == "classified" else OPEN


def _kind(spec: Fields) -> str:
    """What else sets a job's row apart: its family, and how its piece may lie."""
    entry = _lone_piece(spec) or {}
    is_flat = str(spec.get("shape")).count("x") < 2
    turning = "not rotated" * (entry.get("rotate") is False)
    mirroring = "one-sided" * (entry.get("reflect") is False and is_flat)
    rules: Fields = {key: spec[key] for key in _OF_A_KIND if key in spec}
    surface = spec.get("topology", "plane")
    parts = spec.get("shape"), surface != "plane" and surface, values_text(rules)
    return ", ".join(map(str, filter(None, (*parts, mirroring, turning))))


def subject_of(spec: Fields) -> Subject:
    drawing = lone_drawing(spec)
    size = len(drawing) if isinstance(drawing, list) else str(drawing).count("#")
    return Subject(str(spec.get("grid", "square")), _kind(spec), size)


@dataclass
class CensusRow:
    """The jobs with one `Subject`."""

    grid: str
    kind: str
    size: int
    outcomes: Counter[str] = field(default_factory=Counter)
    heesch: Counter[tuple[int, int]] = field(default_factory=Counter)  # hole-free first

    @property
    def tile(self) -> int:
        """How many tile the plane, or some board of the family."""
        return self.outcomes[TILES]

    @property
    def do_not_tile(self) -> int:
        return self.outcomes[IMPOSSIBLE]

    @property
    def open(self) -> int:
        return self.outcomes[OPEN] + self.outcomes[UNKNOWN]

    def to_dict(self) -> Fields:
        counts = {"tile": self.tile, "do_not_tile": self.do_not_tile, "open": self.open}
        heesch = {f"{hc},{hh}": count for (hc, hh), count in sorted(self.heesch.items())}
        about = {"grid": self.grid, "size": self.size, "kind": self.kind}
        return about | {"pieces": self.outcomes.total(), **counts, "heesch": heesch}


class Census:
    def __init__(self, task: str) -> None:
        self.task = task
        self.without_heesch = 0  # pieces that do not tile, whose numbers a limit cut off
        self._rows: dict[Subject, CensusRow] = {}
        self._names: dict[str, dict[str, list[str]]] = {}  # by kind and outcome

    def add(self, fields: Fields) -> None:
        subject, outcome = subject_of(fields["spec"]), outcome_of(fields)
        row = self._rows.get(subject) or self._rows.setdefault(subject, CensusRow(*subject))
        row.outcomes[outcome] += 1
        if heesch := fields.get("heesch"):
            row.heesch[heesch["hole_free"], heesch["with_holes"]] += 1
        self.without_heesch += lacks_heesch(fields)
        if outcome in _NAMED[self.task]:
            names = self._names.setdefault(row.kind, defaultdict(list))[outcome]
            if len(names) < _MOST_NAMES[self.task]:
                names.append(piece_name(fields))

    @property
    def subjects(self) -> list[Subject]:
        return sorted(self._rows)

    @property
    def rows(self) -> list[CensusRow]:
        return [self._rows[subject] for subject in self.subjects]

    @property
    def jobs(self) -> int:
        return sum(row.outcomes.total() for row in self.rows)

    def columns(self) -> list[Column]:
        rows, heads = self.rows, _HEADS[self.task]
        if any(row.outcomes[ERROR] for row in rows):
            heads = heads | {ERROR: ERROR}
        columns = [Column("pieces", "", [row.outcomes.total() for row in rows])]
        for outcome, head in heads.items():
            columns.append(Column(head, outcome, [row.outcomes[outcome] for row in rows]))
        for hc, hh in sorted({pair for row in rows for pair in row.heesch}):
            counts = [row.heesch[hc, hh] for row in rows]
            columns.append(Column(f"{hc},{hh}", f"hc {hc} hh {hh}", counts))
        return columns

    def table(self) -> tuple[list[str], list[list[Any]]]:
        """Its head and its rows. Each row ends with the counts of `columns`."""
        columns, rows = self.columns(), []
        for at, (grid, kind, size) in enumerate(self.subjects):
            label = f"{grid}, {kind}" if kind else grid
            rows.append([label, size or "sets", *(f"{each.counts[at]:,}" for each in columns)])
        return ["grid", "cells", *(column.head for column in columns)], rows

    def _names_sentences(self, kind: str) -> list[str]:
        sentences = []
        for outcome, words in _NAMED[self.task].items():
            if names := self._names[kind][outcome]:
                total = sum(row.outcomes[outcome] for row in self.rows if row.kind == kind)
                more = f", and {total - len(names):,} more in results.csv" * (total > len(names))
                sentences.append(f"{words}{f' ({kind})' * bool(kind)}: {', '.join(names)}{more}.")
        return sentences

    def sentences(self) -> list[str]:
        """What goes under the table."""
        sentences = []
        if any(row.heesch for row in self.rows):
            sentences.append(
                "A column such as 1,2 counts the pieces with those Heesch numbers: "
                "hole-free (Hc), then with holes (Hh)."
            )
        for kind in self._names:
            sentences += self._names_sentences(kind)
        return sentences

    def __repr__(self) -> str:
        return f"<Census of {self.jobs:,} jobs, in {len(self._rows)} rows>"
