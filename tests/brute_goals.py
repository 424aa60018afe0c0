"""Every array of a tiny set by brute force, and the goals from their definitions."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations_with_replacement, permutations, product
from json import dumps, loads
from math import prod

from brute import Brute


def combinations(dominoes):
    numbers = range(dominoes.get("from", 0), dominoes["double"] + 1)
    return list(combinations_with_replacement(numbers, 2))


@cache
def _arrays(text):
    keys = loads(text)
    rows, dominoes = keys.pop("numbers", []), keys["set"]
    brute, kinds = Brute(keys), combinations(dominoes)
    whole = sorted(kinds * dominoes.get("copies", 1))
    given = {(r, c): n for r, row in enumerate(rows, 1) for c, n in enumerate(row, 1) if n != "?"}
    tilings = [tiling for tiling in brute.tilings() if len(tiling) == len(whole)]
    layouts = {
        sum(turned, ())
        for order in set(permutations(whole))
        for turned in product(*({pair, pair[::-1]} for pair in order))
    }
    found = defaultdict(list)
    for tiling in tilings:
        cells = [cell for tile in tiling for cell in sorted(tile.cells)]
        fixed = [(at, given[cell]) for at, cell in enumerate(cells) if cell in given]
        for layout in layouts:
            if all(layout[at] == number for at, number in fixed):
                shown = given | dict(zip(cells, layout, strict=True))
                found[tuple(sorted(shown.items()))].append(len(brute.faults(tiling)))
    pairs = [tuple(tile.cells) for tile in brute.placements()]
    covers = [[tuple(tile.cells) for tile in tiling] for tiling in tilings]
    measured = {}
    for array, faults in found.items():
        shown = dict(array)

        def on(pairs, shown=shown):
            return sorted(tuple(sorted(map(shown.get, p))) for p in pairs if set(p) <= set(shown))

        counts = Counter(on(pairs))
        # With spare cells, a tiling may leave a chosen number uncovered and still be a solution.
        solutions = len(faults) if len(shown) == 2 * len(whole) else 0
        measured[array] = {kind: counts[kind] for kind in kinds} | {
            "singles": sum(n == 1 for n in counts.values()),
            "non-double-singles": sum(n == 1 for (a, b), n in counts.items() if a != b),
            "product": prod(counts.values()),
            "spread": max(counts.values()) - min(counts.values()),
            "solutions": solutions or sum(on(cover) == whole for cover in covers),
            "faults": faults,
        }
    return measured


def _within(value, bounds):
    bounds = bounds if isinstance(bounds, dict) else {"min": bounds, "max": bounds}
    return bounds.get("min", value) <= value <= bounds.get("max", value)


def _pair(name):
    return tuple(sorted(map(int, name.split("-"))))


def _meets(facts, goals):
    for which, bounds in goals.get("frequency", {}).items():
        for a, b in (kind for kind in facts if isinstance(kind, tuple)):
            named = which in ("all", "doubles" if a == b else "non-doubles", f"{a}-{b}")
            if named and not _within(facts[a, b], bounds):
                return False
    limited = all(_within(facts[key], goals[key]) for key in goals if key in facts)
    return limited and (facts["solutions"] == 1 or not goals.get("unique"))


def arrays(keys):
    """The arrays that meet the goals: {((cell, number), ...): what was measured of it}."""
    board = dumps({key: value for key, value in keys.items() if key != "goals"})
    return {a: facts for a, facts in _arrays(board).items() if _meets(facts, keys.get("goals", {}))}


def answer(keys):
    """The status and the objective that a solver must give."""
    goals, found = keys.get("goals", {}), arrays(keys).values()
    best, goal = (max, goals["maximize"]) if "maximize" in goals else (min, goals.get("minimize"))
    if not found or not goal:
        return "solved" if found else "impossible", None
    if goal == "faults":
        return "optimal", best(best(facts["faults"]) for facts in found)
    if isinstance(goal, list):
        return "optimal", best(sum(facts[_pair(name)] for name in goal) for facts in found)
    return "optimal", best(facts[goal] for facts in found)
