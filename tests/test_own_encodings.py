"""A user's encoding that handles only at-most-one."""

from itertools import combinations, product

import pytest
from pysat.solvers import Minisat22

import pavage
from pavage.encoders.at_most import at_most, own_encodings

TWO_TILES = {
    "shape": "4x4",
    "cover": "any",
    "constraints": [{"cells": "covered", "min": 4, "max": 4}],
}


@pytest.fixture(autouse=True)
def forgotten_afterwards():
    yield
    own_encodings.clear()


def chain(literals, k, new_variable):
    """At most one, whatever k is. Each helper says that an earlier literal is true."""
    seen = literals[0]
    for x in literals[1:]:
        before, seen = seen, new_variable()
        yield from ([-before, -x], [-before, seen], [-x, seen])


def returning(signal):
    return lambda literals, k, new: chain(literals, k, new) if k == 1 else signal


def raising(error):
    def encode(literals, k, new_variable):
        yield [new_variable()]
        if k > 1:
            raise error
        yield from chain(literals, k, new_variable)

    return encode


@pytest.mark.parametrize(
    "arguments",
    [(chain, 1), (returning(None),), (returning(NotImplemented),), (raising(NotImplementedError),)],
)
def test_other_rows_get_the_default(arguments):
    pavage.register_encoding("chain", *arguments)
    assert at_most((1,) * 9, 3, "chain") == at_most((1,) * 9, 3, "auto")
    assert at_most((1,) * 9, 1, "chain") != at_most((1,) * 9, 1, "auto")
    for weights in [(1,) * 6, (9, 1, 1, 9, 1, 1, 1), (2, 2, 9, 2, 2, 2), (1, 2, 3, 1, 1)]:
        for bound in range(6):
            with Minisat22(bootstrap_with=at_most(weights, bound, "chain")) as solver:
                for values in product(*((-x, x) for x in range(1, len(weights) + 1))):
                    total = sum(weights[x - 1] for x in values if x > 0)
                    assert solver.solve(assumptions=values) == (total <= bound)


def test_a_formula_has_the_models_of_another_encoding(tmp_path):
    pavage.register_encoding("chain", chain, max_bound=1)
    placements, sizes = 24, set()
    for encoding in ("chain", "auto", "totalizer"):
        pavage.export(TWO_TILES, path := tmp_path / f"{encoding}.cnf", encoding=encoding)
        lines = [line for line in path.read_text().splitlines() if line[0] not in "cp"]
        sizes.add(len(lines))
        with Minisat22(bootstrap_with=[list(map(int, x.split()[:-1])) for x in lines]) as solver:
            models = 0
            while solver.solve():
                models += 1
                solver.add_clause([-x for x in solver.get_model()[:placements]])
        # Two of the 24 dominoes, less those that share a corner, side or inner cell.
        assert models == 24 * 23 // 2 - (4 * 1 + 8 * 3 + 4 * 6)
    assert len(sizes) == 3
    assert len(pavage.solve(TWO_TILES, "pysat", encoding="chain").tiles) == 2


def only_the_first_eight(literals, k, new_variable):
    return [[-a, -b] for a, b in combinations(literals[:8], 2)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((chain,), "at most 2 .* forbids .* max_bound=1"),
        ((chain, 2), "at most 2 .* forbids"),
        ((raising(AssertionError),), "raised AssertionError.* max_bound=1"),
        ((only_the_first_eight, 1), r"allows that just \[1, 9\]"),
        ((lambda literals, k, new: None,), "declined every row"),
        ((chain, 0), "max_bound.*too small"),
    ],
)
def test_a_wrong_encoding_is_refused(arguments, words):
    with pytest.raises(pavage.BadInput, match=words):
        pavage.register_encoding("wrong", *arguments)
    assert not own_encodings
