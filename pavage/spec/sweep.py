"""A spec with a `sweep` key: a family of problems."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from pavage.errors import BadInput, under
from pavage.kernel.digests import digest
from pavage.spec.families import Family, is_off_squares
from pavage.spec.keys import KEYS, PLANE_KEYS
from pavage.spec.readers import Reader, as_written
from pavage.spec.shapes import maybe_size
from pavage.spec.sides import has_free_side, has_holes_anywhere
from pavage.spec.source import Source
from pavage.spec.spec import Spec
from pavage.spec.values import choice, flag, integer, is_list, is_networkx, mapping, shown, word

_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,17}")
MAX_MEMBERS = 10_000_000

_SIDES = ("rows", "columns", "size")
_RANGE = re.compile(r"\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})(?:\s*(?:step|by)\s*(-?\d{1,18}))?\s*")
_REMOVAL_KEYS = ("every", "random", "samples", "seed", "balanced", "up_to_symmetry")
_WITHOUT_A_BOARD = {*PLANE_KEYS, "coronas", "topology", "fault_free", "tatami"}  # none is typed
_PROBED_VALUES = 100  # of each key
_LONGEST_VALUE, _CODE_DIGITS = 80, 12  # in a label


class Removal(NamedTuple):
    """`holes: {every: N}`, or with `samples`, `holes: {random: N}`."""

    holes: int
    samples: int | None
    seed: int
    balanced: bool
    up_to_symmetry: bool


class SweptPiece:
    """One piece of a set that is swept. Labels give only its name."""

    def __init__(self, name: str, entry: dict[str, Any]) -> None:
        self.name, self.entry = name, entry

    def written(self) -> str:
        return self.name

    __repr__ = written


class Member(NamedTuple):
    """One problem of a study, in a form that is cheap to make and to send to a worker."""

    keys: dict[str, Any]
    values: dict[str, Any]  # of the swept keys
    source: Source
    refusal: BadInput | None = None  # if its keys could not be put together
    read: Reader = as_written

    def spec(self) -> Spec:
        try:
            if self.refusal:
                raise BadInput(self.refusal.cause, self.refusal.path)
            spec = self.read(self.keys, Source(self.source.name, "", self.source.first_line))
            if self.values and not isinstance(spec, Family) and spec.leaves_stock_in_doubt:
                return Spec(dict(spec), spec.source)  # with its counts written out
            return spec
        except BadInput as error:
            cause, path = error.cause, error.path
            if self.values:
                cause += f" (with {values_text(self.values)})"
            swept = (
                key for key in self.values if tuple(key.split(".")) == path[: key.count(".") + 1]
            )
            if key := next(swept, None):
                path = ("sweep", key)
            with self.source.locating():
                raise BadInput(cause, path) from None

    def saved_keys(self) -> dict[str, Any]:
        """Its spec as a result saves it, even if that is no valid spec."""
        try:
            return dict(self.spec())
        except BadInput:
            return dict(plain(self.keys))


def plain(value: Any) -> Any:
    """A value as JSON holds it, the same whether it came from a file or from Python."""
    if isinstance(value, str):
        if _PLAIN_INTEGER.fullmatch(value):
            return int(value)
        return {"true": True, "false": False}.get(value, value)
    if value is None or isinstance(value, (int, float)):
        return value
    if isinstance(value, list):  # the usual case, before the slower tests for abstract classes
        return [plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if is_list(value):
        return [plain(item) for item in value]
    if is_networkx(value):
        return plain({"vertices": list(value.nodes), "edges": list(value.edges())})
    return plain(value.written()) if hasattr(value, "written") else str(value)


def _shortened(text: str) -> str:
    """A code stands for what is cut off, so that texts that begin alike still differ."""
    if len(text) <= _LONGEST_VALUE:
        return text
    ending = f"... code {digest(text)[:_CODE_DIGITS]}"
    return text[: _LONGEST_VALUE - len(ending)] + ending


def values_text(values: Mapping[str, Any]) -> str:
    texts = (
        " ".join(f"{key} {plain(value)}".split()).replace("'", "") for key, value in values.items()
    )
    return ", ".join(map(_shortened, texts))


def too_many(count: int) -> BadInput:
    size = f"{count:,}" if count < 10**18 else "too many"
    return BadInput(f"this makes {size} problems, and the limit is {MAX_MEMBERS:,}; sweep fewer")


def _range(value: Any) -> range | None:
    if isinstance(value, range):
        return value
    if not isinstance(value, str):
        return None
    if match := _RANGE.fullmatch(value):
        first, last, step = (int(part) for part in match.groups("1"))
        if step < 1 or first > last:
            raise BadInput(f"{shown(value)} is empty; write LOW..HIGH, with any step above 0")
        return range(first, last + 1, step)
    if re.match(r"\s*\d+\s*(\.\.|…|to )", value) and "\n" not in value.strip():
        raise BadInput(f"{shown(value)} is not a range; write 1..20, or 4..20 step 2")
    return None


def _alternatives(value: Any) -> Sequence[Any]:
    found: Any = _range(value)
    if found is None:
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        found = []
        for item in items if is_list(value) else [] if value is None else [value]:
            numbers = _range(item)
            if numbers and len(found) + len(numbers) > MAX_MEMBERS:
                raise too_many(len(found) + len(numbers))
            found += [item] if numbers is None else numbers
        seen = set()
        for item in found:
            if (text := str(plain(item))) in seen:
                raise BadInput(f"{shown(item)} is listed twice; keep one")
            seen.add(text)
    if not len(found):
        raise BadInput("there are no values; list some, as in [4, 6, 8] or 1..20")
    return found  # type: ignore[no-any-return]


def _removals(value: Any) -> list[Any]:
    """What one alternative for `holes` stands for."""
    if not isinstance(value, Mapping) or {"picture", "layers"} & set(map(word, value)):
        return [value]
    if has_holes_anywhere(value):
        with under("anywhere"):
            counts = _alternatives(mapping(value, ("anywhere",))["anywhere"])
            return [{"anywhere": count} for count in counts[:_PROBED_VALUES]]
    keys = mapping(value, _REMOVAL_KEYS)
    if ("every" in keys) == ("random" in keys):
        raise BadInput("give `every` or `random`, as in {every: 2} or {random: 40, samples: 100}")
    if "every" in keys and keys.keys() & {"samples", "seed"}:
        raise BadInput("`samples` and `seed` go with `random`, not with `every`")
    kind = "every" if "every" in keys else "random"
    with under("samples"):
        samples = None if kind == "every" else integer(keys.get("samples", 1), 1, MAX_MEMBERS)
    with under("seed"):
        seed = integer(keys.get("seed", 0), 0)
    with under("balanced"):
        balanced = flag(keys.get("balanced", False))
    with under("up_to_symmetry"):
        classes = flag(keys.get("up_to_symmetry", False))
    with under(kind):
        if len(counts := _alternatives(keys[kind])) > MAX_MEMBERS:
            raise too_many(len(counts))
        return [Removal(integer(n, 0), samples, seed, balanced, classes) for n in counts]


def _with(holder: Any, path: Sequence[str], value: Any) -> Any:
    """A copy with a nested value set. Positions in a list count from 1."""
    if not path:
        return value
    if is_list(holder):
        items, at = list(holder), integer(path[0], 1, len(holder)) - 1
        items[at] = _with(items[at], path[1:], value)
        return items
    if holder is not None and not isinstance(holder, Mapping):
        raise BadInput(f"{shown(holder)} has no `{path[0]}` inside it; write it out with keys")
    keys = dict(holder or {})
    key = (
        path[0] if path[0] in keys else next((k for k in keys if word(k) == word(path[0])), path[0])
    )
    keys[key] = _with(keys.get(key), path[1:], value)
    return keys


def _samples(values: Sequence[Any]) -> Sequence[Any]:
    if isinstance(values, range):
        return values[0], values[-1]
    return (values.samples() if hasattr(values, "samples") else values)[:_PROBED_VALUES]


def _combinations(axes: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    """As `itertools.product`, which would first list every axis."""
    if not axes:
        return iter([()])
    return ((*earlier, value) for earlier in _combinations(axes[:-1]) for value in axes[-1])


class Sweep:
    """Keys that all members share, and for each swept key its values. The last varies fastest."""

    def __init__(self, keys: dict[str, Any], source: Source, read: Reader = as_written) -> None:
        self.source, self.read, self._keys = source, read, keys
        self.axes: dict[str, Sequence[Any]] = {}
        with source.locating():
            self.base = mapping(keys, KEYS)
            with under("sweep"):
                self._read_axes(self.base.pop("sweep"))
                self._read_sides()
                if "pieces" in self.axes:
                    self._take_sets_apart(self.axes["pieces"])
                if self.combinations > MAX_MEMBERS:
                    raise too_many(self.combinations)
        self.name = str(self.base.get("name") or source.stem)
        self._probe()

    def read_by(self, read: Reader) -> Sweep:
        return self if read in (self.read, as_written) else Sweep(self._keys, self.source, read)

    def _read_axes(self, swept: Any) -> None:
        if not isinstance(swept, Mapping) or not swept:
            raise BadInput("there is nothing to sweep; list keys and values, as in `size: 4..20`")
        known = {key: key for key in (*KEYS, *_SIDES) if key != "sweep"}
        for typed, value in swept.items():
            with under(str(typed)):
                first, *rest = str(typed).split(".")
                key = ".".join([choice(first, known, "key"), *rest])
                if key in self.axes:
                    raise BadInput("this key is written twice; keep one")
                if rest and key.split(".")[0] in _SIDES:
                    raise BadInput(f"`{first}` is a number, with nothing inside it")
                if outer := next((k for k in self.axes if k.startswith(key + ".")), None):
                    raise BadInput(f"this would replace `{outer}`; put it first")
                values = _alternatives(value)
                if key == "holes" and not isinstance(values, range):
                    values = [one for item in values for one in _removals(item)]
                elif key in _SIDES and isinstance(values, range):
                    integer(min(values[0], values[-1]), 1)
                elif key in _SIDES:
                    values = [integer(side, 1) for side in values]
                self.axes[key] = values

    def _take_sets_apart(self, alternatives: Sequence[Any]) -> None:
        """A set by its name is one alternative on a board. Without one, it is a census too."""
        from pavage.spec.piece_sweeps import EachPiece, catalogue_for, set_to_sweep

        first, last = (self.member(values).keys for values in self._ends())
        by_name = has_free_side(first) or first.keys() <= _WITHOUT_A_BOARD
        catalogue = catalogue_for(first)
        with under("pieces"):
            if not any(set_to_sweep(typed, catalogue.lattice, by_name) for typed in alternatives):
                return
            if len(self.axes.get("grid", ())) > 1 or catalogue != catalogue_for(last):
                raise BadInput(
                    "each grid has its own polyforms, and so have boxes; write a sweep for each, "
                    "with `---` between them"
                )
            self.axes["pieces"] = EachPiece(alternatives, catalogue, by_name)

    def _ends(self) -> list[dict[str, Any]]:
        """The first value of every key, and the last."""
        return [{key: values[at] for key, values in self.axes.items()} for at in (0, -1)]

    def _read_sides(self) -> None:
        sides = [key for key in _SIDES if key in self.axes]
        shapes = [key for key in self.axes if key.split(".")[0] == "shape"]
        if sides and (shapes or ("size" in sides and len(sides) > 1)):
            other = shapes[0] if shapes else "size"
            raise BadInput(f"`{other}` sets the size too; keep one of them", (sides[0],))
        if sides and is_off_squares(self.base):
            cause = "this is for squares; sweep `shape.triangle` or `shape.parallelogram.1`, say"
            raise BadInput(cause, (sides[0],))
        self._size = maybe_size(self.base.get("shape")) if sides else None
        if sides and self._size is None:
            if self.base.get("shape") is not None:
                raise BadInput("this is for rectangles, and `shape` is not one", (sides[0],))
            if sides in (["rows"], ["columns"]):
                other = "columns" if "rows" in sides else "rows"
                raise BadInput(f"add `{other}` here, or use `size` for squares", (sides[0],))

    def _probe(self) -> None:
        """Refuses now what is wrong in every member, and values that are wrong in themselves."""
        ends = self._ends()
        failures, good = [], False
        for key, values in self.axes.items():
            for value in _samples(values):
                errors = []
                for others in ends:
                    try:
                        self.member(others | {key: value}).spec()
                    except BadInput as error:
                        errors.append(error)
                    else:
                        good = True
                        break
                if len(errors) == 2 and all(e.path[:2] == ("sweep", key) for e in errors):
                    raise errors[0]
                failures += errors
        if not good:
            raise failures[0]

    @property
    def combinations(self) -> int:
        """Of the listed values. Each Removal among them stands for many members."""
        return prod(map(len, self.axes.values()))

    @property
    def removes_holes(self) -> bool:
        return any(isinstance(value, Removal) for value in self.axes.get("holes", ()))

    def member(self, values: dict[str, Any]) -> Member:
        """The problem for one value of each swept key. A Removal is left to the caller."""
        keys = dict(self.base)
        for key, value in values.items():
            if key in _SIDES or isinstance(value, Removal):
                continue
            first, *rest = key.split(".")
            try:
                entry = value.entry if isinstance(value, SweptPiece) else value
                keys[first] = _with(keys.get(first), rest, entry)
            except BadInput as error:
                refusal = BadInput(error.cause, (first, *rest))
                return Member(keys, values, self.source, refusal, self.read)
            if value is None and not rest:
                del keys[first]
        size = list(self._size or (0, 0))
        for axis, key in enumerate(("rows", "columns")):
            size[axis] = values.get(key) or values.get("size") or size[axis]
        if size[0]:
            keys["shape"] = "x".join(map(str, size))
        named = {key: value for key, value in values.items() if not isinstance(value, Removal)}
        return Member(keys, named, self.source, read=self.read)

    def settings(self) -> Iterator[dict[str, Any]]:
        """Each combination of the listed values."""
        for values in _combinations(list(self.axes.values())):
            yield dict(zip(self.axes, values, strict=True))

    def items(self) -> Iterator[tuple[dict[str, Any], Spec]]:
        """Each problem, after its values of the swept keys."""
        from pavage.runner.problems import members

        return ((plain(member.values), member.spec()) for member in members(self))

    def __iter__(self) -> Iterator[Spec]:
        return (spec for _, spec in self.items())

    def __len__(self) -> int:
        from pavage.runner.problems import Problems

        return len(Problems([self]))

    def __repr__(self) -> str:
        axes = ", ".join(f"{key} ({len(values)})" for key, values in self.axes.items())
        return f"<Sweep {self.name!r} over {axes}>"
