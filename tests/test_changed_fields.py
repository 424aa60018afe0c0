"""Change one field of a true result: it must stay true, by brute force, or not be verified."""

import copy
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import product
from random import Random

import pytest

import pavage
from brute import Brute
from brute_rules import BruteRules
from pavage import Run, Spec
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import Unreadable
from pavage.kernel.fields import conform_spec
from pavage.kernel.recount import count_solutions
from pavage.kernel.rules import read_problem
from pavage.questions.count.counting import count
from pavage.questions.solve import prove
from random_rules import random_problem

WORK = 1e6
STATUSES = ["solved", "optimal", "feasible", "impossible"]
ADDED = {
    "status": STATUSES,
    "count": ["0", "1", "2"],
    "total": ["1", "2"],
    "objective": [0, 1, 2],
    "bound": [0, 1, 2],
    "unique": [True, False],
    "unique_among": ["all", "best"],
    "modulo": ["2"],
    "cells": [4, 9],
}
GONE = object()


def seeds(quick, every):
    return [n if n < quick else pytest.param(n, marks=pytest.mark.slow) for n in range(every)]


def places_in(value, random, path=()):
    """The path of each key, and of one item of each list, at any depth."""
    keys = list(value) if isinstance(value, dict) else random.sample(range(len(value)), bool(value))
    for key in keys:
        yield (*path, key), value[key]
        if isinstance(value[key], dict | list):
            yield from places_in(value[key], random, (*path, key))


def other_values(value):
    yield GONE
    if isinstance(value, bool):
        yield from (not value, int(value))
    elif isinstance(value, int):
        yield from (value + 1, value - 1, -value, value + 0.5, value + 2**64, value * 2**57)
    elif isinstance(value, str) and value.isdigit():
        yield from (str(int(value) + 1), str(int(value) - 1), "0", "nan")
    elif isinstance(value, str):
        yield from (value.upper(), value.lower(), value.replace(".", " "), value[::-1], f"{value} ")
    elif isinstance(value, list) and value:
        yield from (value[::-1], [*value, value[0]], [])


def with_value(saved, path, value):
    holder = changed = copy.deepcopy(saved)
    for key in path[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return changed


def changes_of(saved, random):
    """Of anything but the spec."""
    for path, value in places_in({k: v for k, v in saved.items() if k != "spec"}, random):
        yield from (with_value(saved, path, other) for other in other_values(value))


def is_verified(saved):
    with suppress(Unreadable):
        return {claim.verdict for claim in claims_of(saved, WORK)} == {"checked"}
    return False


class Truth:
    """What the manual says that a result's fields mean, worked out by brute force."""

    def __init__(self, keys):
        self.brute = brute = BruteRules(keys)
        self.tilings, (self.best, self.optimum) = brute.tilings(), brute.best()
        self.sense, self.counted = next(iter(keys.get("objective", {None: None}).items()))

    def value(self, tiling):
        return self.brute.counted(self.counted, self.brute.areas(self.counted)[0], tiling)

    def matching(self, tiles):
        """The solutions that these saved tiles may be."""

        def look(tile):
            tile = tile if isinstance(tile, dict) else {"cells": tile}
            return frozenset(map(tuple, tile["cells"]))

        looks = Counter(map(look, tiles))
        return [t for t in self.tilings if Counter(tile.cells for tile in t) == looks]

    def falsehoods(self, saved):
        status, number = saved["status"], len(self.best)
        own = self.matching(saved["tiles"]) if "tiles" in saved else self.best
        values = {self.value(tiling) for tiling in own} if self.sense else set()
        modulus = int(saved.get("modulo", number + 1))
        sign = 1 if self.sense == "maximize" else -1
        holds = {
            "status": status == "unknown" or (status == "impossible") != bool(number),
            "optimal": status != "optimal" or self.optimum in values,
            "tiles": "tiles" not in saved or own,
            "other_tiles": "other_tiles" not in saved or self.matching(saved["other_tiles"]),
            "objective": "objective" not in saved or saved["objective"] in values,
            "counted": not saved.keys() >= {"count", "objective"}
            or saved["objective"] == self.optimum,
            "bound": "bound" not in saved
            or not number
            or sign * (saved["bound"] - self.optimum) >= 0,
            "unique": "unique" not in saved or saved["unique"] == (number == 1),
            "count": int(saved.get("count", number % modulus)) == number % modulus,
            "total": int(saved.get("total", number % modulus)) == number % modulus,
            "cells": saved.get("cells", len(self.brute.free)) == len(self.brute.free),
        }
        return [name for name, true in holds.items() if not true]


def results_for(keys, seed):
    kind = [None, "drat", "frontier", "duals"][seed % 4]
    proved = prove(Spec(keys), Run(threads=1, unique=seed % 3 > 0, certificate=kind)).to_dict()
    counted = count(Spec(keys), Run(threads=1)).to_dict()
    return [proved, counted, *([counted | {"tiles": proved["tiles"]}] if "tiles" in proved else [])]


def other_problems(keys, seed):
    """With one key left out, or taken from another problem."""
    others = (random_problem(1000 + seed + 100 * n) for n in range(3))
    changes = [(key, GONE) for key in keys.keys() - {"shape", "pieces"}]
    changes += [change for other in others for change in other.items()]
    for key, value in sorted(changes, key=lambda change: change[0]):
        other = with_value(keys, [key], value)
        with suppress(pavage.BadInput):
            pavage.geometry.Board(Spec(other)).placements  # noqa: B018 - it refuses stray tiles
            yield other


@pytest.mark.parametrize("seed", seeds(6, 36))
def test_a_result_about_one_board(seed):
    keys, random = random_problem(seed), Random(seed)
    truth, results = Truth(keys), results_for(keys, seed)
    for saved in results:
        assert is_verified(saved) and not truth.falsehoods(saved)
        added = (saved | {name: value} for name in ADDED for value in ADDED[name])
        for changed in filter(is_verified, [*changes_of(saved, random), *added]):
            assert not truth.falsehoods(changed), changed
    for other in other_problems(keys, seed):
        moved = [saved | {"spec": dict(Spec(other))} for saved in results]
        for changed in filter(is_verified, moved):
            assert not Truth(other).falsehoods(changed), changed


@pytest.mark.parametrize("seed", seeds(12, 120))
def test_the_kernel_reads_a_changed_spec_as_the_manual_does_or_not_at_all(seed):
    def solutions(spec):
        conform_spec(spec)
        return count_solutions(read_problem(spec), None, work=WORK)

    saved = dict(Spec(random_problem(seed)))
    for path, value in places_in(saved, Random(seed)):
        for changed in (with_value(saved, path, other) for other in other_values(value)):
            with suppress(Unreadable, pavage.BadInput):
                assert solutions(changed) == solutions(dict(Spec(changed))), changed


@cache
def dominoes(rows, columns, fault_free=False):
    return len(Brute({"shape": [rows, columns], "fault_free": fault_free}).tilings())


def test_a_breakdown_of_a_count():
    def said(saved):
        fixed = {entry["symmetry"]: entry["count"] for entry in saved.get("fixed", ())}
        shares = {
            frozenset(map(tuple, p["cells"])): p["count"] for p in saved.get("placements", ())
        }
        rest = ("group_order", "total", "distribution", "map")
        return fixed | shares | {name: saved[name] for name in rest if name in saved}

    classes = pavage.count({"shape": "4x4"}, up_to_symmetry=True).to_dict()
    parts = pavage.count({"shape": "3x4"}, by="vertical", map="vertical", by_placement=True)
    for saved in (classes, parts.to_dict()):
        for changed in filter(is_verified, changes_of(saved, Random(0))):
            assert said(changed).items() <= said(saved).items()


def test_a_sequence():
    saved = pavage.sequence({"shape": "3x2n"}, terms=4, at=3).to_dict()
    assert is_verified(saved)
    for changed in filter(is_verified, changes_of(saved, Random(0))):
        for n, term in enumerate(changed["terms"], changed["offset"]):
            assert int(term) == (dominoes(3, 2 * n) if n else 1)
        assert int(changed["count"]) == dominoes(3, 2 * int(changed["at"]))
        assert (changed["numerator"], changed["denominator"]) == ([1, -1], [1, -4, 1])


@pytest.mark.parametrize("seed", seeds(1, 4))
def test_a_theorem(seed):
    saved = fault_free_theorem()
    for changed in filter(is_verified, changes_of(saved, Random(seed))):
        for family in changed["families"]:
            rows, columns = (
                range(first, 7, step or 7) for first, step in (family["rows"], family["columns"])
            )
            for size in product(rows, columns):
                assert bool(dominoes(*size, True)) == (family["status"] == "solved"), family


@cache
def fault_free_theorem():
    saved = pavage.classify({"fault_free": True}).to_dict()
    assert is_verified(saved)
    return saved
