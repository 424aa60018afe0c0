"""Users' own at-most-k encodings."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from pavage.encoders.at_most import ENCODINGS, Clauses, at_most, own_encodings
from pavage.errors import BadInput, under
from pavage.spec.values import integer, shown, word

Encoding = Callable[[list[int], int, Callable[[], int]], Iterable[Iterable[int]] | None]

_TESTED_LITERALS = 6  # every bound and every assignment is tried, up to this many
_TESTED_FOR_ONE = 20  # many encodings of at-most-one are just pairwise on the smallest rows
_ONLY_ONE = "; if it handles only at-most-one, register it with max_bound=1"


@dataclass(frozen=True)
class _OwnEncoding:
    name: str
    encode: Encoding
    max_bound: int | None

    def __call__(self, literals: list[int], bound: int, top: int) -> Clauses:
        own = self.clauses(literals, bound, top)
        return _default_clauses(literals, bound, top) if own is None else own

    def clauses(self, literals: list[int], bound: int, top: int) -> Clauses | None:
        """None for a row that it declines. Helpers are numbered after `top`."""
        if self.max_bound is not None and bound > self.max_bound:
            return None
        helpers: list[int] = []

        def new_variable() -> int:
            helpers.append(top + len(helpers) + 1)
            return helpers[-1]

        try:
            found = self.encode(list(literals), bound, new_variable)
            if found is None or found is NotImplemented:
                return None
            clauses = self._as_lists(found)
        except NotImplementedError:
            return None
        used = {abs(x) for clause in clauses for x in clause}
        if strangers := used.difference(literals, helpers):
            raise BadInput(
                f"the {self.name} encoding used the variable {min(strangers)}, which is not among "
                "its literals; get each helper from its third argument"
            )
        return clauses

    def _as_lists(self, clauses: Iterable[Iterable[int]]) -> Clauses:
        try:
            return [list(map(operator.index, clause)) for clause in clauses]
        except TypeError as error:
            cause = f"the {self.name} encoding must give lists of integers: {error}"
            raise BadInput(cause) from error


def _default_clauses(literals: list[int], bound: int, top: int) -> Clauses:
    """Those of the encoding `auto`, moved from its own variables to these."""
    size = len(literals)

    def moved(x: int) -> int:
        variable = literals[abs(x) - 1] if abs(x) <= size else top + abs(x) - size
        return variable if x > 0 else -variable

    return [list(map(moved, clause)) for clause in at_most((1,) * size, bound, "auto")]


def _tested_rows() -> Iterator[tuple[list[int], int, int]]:
    """The literals, the bound, and the most literals that are made true at once."""
    for size in range(2, _TESTED_FOR_ONE + 1):
        literals = list(range(1, size + 1))
        if size <= _TESTED_LITERALS:
            yield from ((literals, bound, size) for bound in range(1, size))
        else:
            yield literals, 1, 2


def _fault(clauses: Clauses, literals: list[int], bound: int, most_true: int) -> str | None:
    from pysat.solvers import Minisat22

    with Minisat22(bootstrap_with=clauses) as solver:
        for count in range(most_true + 1):
            for true in combinations(literals, count):
                values = [x if x in true else -x for x in literals]
                if solver.solve(assumptions=values) != (count <= bound):
                    verdict = "forbids" if count <= bound else "allows"
                    return f"{verdict} that just {list(true)} are true"
    return None


def _test(encoding: _OwnEncoding) -> None:
    """An encoding that forbids too much would make solvers say "impossible" falsely."""
    is_used = False
    for literals, bound, most_true in _tested_rows():
        row, hint = f"at most {bound} of {literals}", _ONLY_ONE * (bound > 1)
        try:
            clauses = encoding.clauses(literals, bound, len(literals))
        except BadInput:
            raise
        except Exception as error:
            cause = f"the {encoding.name} encoding raised {error!r} for {row}{hint}"
            raise BadInput(cause) from error
        if clauses is None:
            continue
        is_used = True
        if fault := _fault(clauses, literals, bound, most_true):
            raise BadInput(f"the {encoding.name} encoding is wrong: for {row}, it {fault}{hint}")
    if not is_used:
        raise BadInput(
            f"the {encoding.name} encoding declined every row that it was tested on; it must "
            "return or yield its clauses"
        )


def register_encoding(name: str, encode: Encoding, max_bound: int | None = None) -> None:
    """Makes `name` an encoding that `solve`, `batch`, `compare` and `export` can use.

    `encode(literals, k, new_variable)` returns or yields clauses, as lists of integers, that allow
    at most k of the literals to be true; 0 < k < len(literals). `new_variable()` gives a helper.
    The encoding is first tested on a few literals, and refused if it is wrong there.

    It never gets a k above `max_bound`, which is 1 for an encoding of at-most-one. It may also
    decline a row, by returning None or raising NotImplementedError. Such rows are encoded as
    `auto` does.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[\w.+-]+", name):
        raise BadInput(f"an encoding's name has letters, digits and hyphens, unlike {shown(name)}")
    if word(name) in ENCODINGS:
        raise BadInput(f"the name {name!r} is taken by a built-in encoding")
    if not callable(encode):
        raise BadInput(
            f"an encoding is a function of literals, k and new_variable, not {shown(encode)}"
        )
    with under("max_bound"):
        highest = None if max_bound is None else integer(max_bound, 1)
    _test(encoding := _OwnEncoding(name, encode, highest))
    own_encodings[name] = encoding
    at_most.cache_clear()  # the name may have meant another encoding
