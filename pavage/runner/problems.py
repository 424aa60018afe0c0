"""The problems of a study, in a fixed order, made one at a time so that memory stays flat."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.errors import BadInput, under
from pavage.geometry import Board
from pavage.kernel.digests import nameless
from pavage.runner.holes import HoleSets
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.readers import Reader, WithCoronas, as_written
from pavage.spec.source import Source
from pavage.spec.sweep import MAX_MEMBERS, Member, Removal, Sweep, plain, too_many, values_text
from pavage.spec.wording import spec_code

if TYPE_CHECKING:
    from pavage.spec.shape_files import ShapeFile

_NAMED_HOLES = 4  # a drawn set of more than this goes by its number


def shape_name(spec: Mapping[str, Any]) -> str:
    """Of a saved spec on a lattice or a graph, such as "triangular hexagon 2 2 2"; else empty.

    The spec may be one that was refused.
    """
    graph, shape = spec.get("graph"), spec.get("shape")
    if isinstance(graph, dict) and isinstance(vertices := graph.get("vertices"), list):
        return f"graph of order {len(vertices):,}"
    if spec.get("grid") in (None, "square") or not isinstance(shape, dict) or len(shape) != 1:
        return ""
    ((kind, value),) = shape.items()
    parts = value if isinstance(value, list) else [value]
    words = [f"board of area {len(parts):,}"] if kind == "cells" else [kind, *map(str, parts)]
    return " ".join([str(spec["grid"]), *words])


def problem_name(fields: Mapping[str, Any]) -> str:
    """What tables call the problem of a saved line."""
    spec = fields["spec"]
    if "sweep" in fields:
        about = values_text(fields["sweep"])
    else:
        shape = spec.get("shape") if isinstance(spec.get("shape"), str) else shape_name(spec)
        is_plain = shape and nameless(spec) == {"shape": shape, "topology": "plane"}
        origin = fields.get("source") or ("" if is_plain else spec_code(spec))
        about = ", ".join(filter(None, (shape, origin)))
    return " ".join(filter(None, (str(spec.get("name", "")), about and f"({about})"))) or "unnamed"


def distinct_names(problems: Sequence[Mapping[str, Any]]) -> list[str]:
    """Where `problem_name` is the same for several, it is followed by the keys that differ."""
    names, namesakes = list(map(problem_name, problems)), defaultdict(list)
    for at, name in enumerate(names):
        namesakes[name].append(at)
    for places in namesakes.values():
        first, *others = specs = [problems[at]["spec"] for at in places]
        differing = {
            key for spec in others for key in first | spec if spec.get(key) != first.get(key)
        }
        for at, spec in zip(places, specs, strict=True):
            if own := {key: value for key, value in spec.items() if key in differing}:
                names[at] += f" with {values_text(own)}"
    return names


def _boards(sweep: Sweep) -> Iterator[tuple[Member, HoleSets | None]]:
    """Each combination of values, with the holes still to be cut from it."""
    for values in sweep.settings():
        member, sets = sweep.member(values), None
        if isinstance(removal := values.get("holes"), Removal):
            try:
                spec = Spec(member.keys)
                with under("sweep", "holes"):
                    if isinstance(spec, Family):
                        raise BadInput(
                            "`every` and `random` are for boards of one size; for every size, "
                            "write `holes: {anywhere: 1}` or `{anywhere: 2}`"
                        )
                    sets = HoleSets(Board(spec), removal)
            except BadInput as error:
                member = member._replace(refusal=member.refusal or error)
        yield member, sets


def members(sweep: Sweep) -> Iterator[Member]:
    for member, sets in _boards(sweep):
        if sets is None:
            yield member
            continue
        board, removal = sets.board, sets.removal
        before = board.spec.outline.ravel() & ~board.free
        kept = board.coordinates(np.flatnonzero(before)).tolist()
        read = {"graph": board.spec["graph"]} if board.spec.graph else {"shape": board.spec.shape}
        keys = member.keys | read  # so that no member reads a file or a picture again
        for number, cells in enumerate(sets, 1):
            holes: Any = board.coordinates(np.array(cells, np.int64)).tolist()
            named = removal.samples is None or len(holes) <= _NAMED_HOLES
            label = holes if named else f"{len(holes)} at random, sample {number}"
            yield member._replace(
                keys=keys | {"holes": kept + holes}, values=member.values | {"holes": label}
            )


class Titled(NamedTuple):
    """The jobs of a spec or a sweep that has a `title`, which may be newer than they are."""

    first: int
    last: int
    title: str


class Problems:
    """Specs and sweeps. `fingerprint` is the same just when the problems and their order are."""

    def __init__(
        self, given: Iterable[Spec | Sweep | ShapeFile], read: Reader = as_written
    ) -> None:
        self.read = read
        self.notes: list[str] = []  # what was assumed in reading them
        self.count = 0
        self.swept = 0  # how many of them are members of sweeps
        self.sweeps: list[tuple[int, Sweep]] = []  # with the number of the first member, from 0
        self.names: list[str] = []  # or titles, of the first few files
        self.titles: list[Titled] = []
        self._parts: list[Sweep | ShapeFile | tuple[str, str, int]] = []
        self._digest = hashlib.sha256()
        if isinstance(read, WithCoronas):
            self._note(read.coronas)
        for problem in given:
            before, title = self.count, None
            if isinstance(problem, Sweep):
                self._add_sweep(problem)
                self.swept += self.count - before
                title = problem.base.get("title")
            elif isinstance(problem, Spec):
                self._add_spec(problem)
                title = problem.own_words.get("title")
            else:
                self._add_shapes(problem)
            if title:
                self.titles.append(Titled(before + 1, self.count, str(title).strip()))
            name = str(title or "").strip() or problem.source.stem or problem.name
            if name and name not in self.names and len(self.names) < 5:
                self.names.append(name)
            if self.count > MAX_MEMBERS:
                raise too_many(self.count)
        if not self.count:
            raise BadInput("there are no problems to run; name a spec, a sweep or a file of many")
        self.lone_spec = problem if self.count == 1 and isinstance(problem, Spec) else None
        self.fingerprint = self._digest.hexdigest()

    def _note(self, value: Any) -> None:
        self._digest.update(json.dumps(value, sort_keys=True).encode())

    def _add_spec(self, spec: Spec) -> None:
        keys = dict(spec)
        text = json.dumps(keys | dict(spec.own_words))  # which are no part of the fingerprint
        self._parts.append((text, spec.source.name, spec.source.first_line))
        if spec.name == spec.source.stem:  # renaming a file does not make another study
            keys.pop("name", None)
        self._note(keys)
        self.count += 1

    def _add_shapes(self, shapes: ShapeFile) -> None:
        self._parts.append(shapes)
        next(iter(shapes)).spec()  # if the task refuses one, it refuses all
        for member in shapes:
            self._note(member.keys)
            self.count += 1
        self.notes += [shapes.note] if shapes.note else []

    def _add_sweep(self, sweep: Sweep) -> None:
        self._parts.append(sweep)
        self.sweeps.append((self.count, sweep))
        axes = [(key, str(v) if isinstance(v, range) else v) for key, v in sweep.axes.items()]
        self._note(plain([sweep.base, axes]))
        if not sweep.removes_holes:
            self.count += sweep.combinations
            return
        examined, refused = 0, []
        for member, sets in _boards(sweep):
            examined += sets.examined if sets else 1
            if examined > MAX_MEMBERS:
                with sweep.source.locating(), under("sweep", "holes"):
                    raise too_many(examined)
            self.count += sets.count() if sets else 1
            refused += [member] if member.refusal else []
            if sets:  # another version of Python might draw other holes
                self._note(list(islice(sets, 3)))
        if len(refused) == sweep.combinations:
            refused[0].spec()

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Member]:
        for part in self._parts:
            if isinstance(part, Sweep):
                yield from members(part)
            elif isinstance(part, tuple):
                yield Member(json.loads(part[0]), {}, Source(part[1], "", part[2]), read=self.read)
            else:
                yield from part
