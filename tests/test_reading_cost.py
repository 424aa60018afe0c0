"""A spec is read before any limit applies, so reading must be cheap even on the largest board."""

import re
import tracemalloc
from itertools import product

import pytest

from brute_rules import MOTIONS
from pavage import BadInput, Spec

SIDE = 2000
BYTES_PER_CELL = 8


def bounds(each, number):
    return {"constraints": [{"cells": "covered", "each": each, "max": [3] * number}]}


@pytest.mark.parametrize(
    ("keys", "refusal"),
    [
        ({"symmetry": list(MOTIONS)}, None),
        (
            {"symmetry": "half-turn", "holes": [[1, 2]]},
            r"takes \[2000, 1999\] to the hole \[1, 2\]",
        ),
        (bounds("row", SIDE), None),
        (bounds("diagonal", 2), None),
        (bounds("2x2", 1) | {"topology": "klein"}, "windows number 4,000,000"),
        ({"apart": "corners", "connected": "empty", "cover": "maximal", "tatami": True}, None),
        ({"given": ["ab1"], "forbid": ["ab2"], "fault_free": True}, None),
        ({"objective": {"minimize": {"tiles": "all"}}, "pieces": "pentominoes"}, None),
    ],
)
def test_reading_takes_a_few_bytes_for_each_cell(keys, refusal):
    tracemalloc.start()
    try:
        if refusal:
            with pytest.raises(BadInput, match=refusal):
                Spec(keys, shape=[SIDE, SIDE])
        else:
            dict(Spec(keys, shape=[SIDE, SIDE]))
        assert tracemalloc.get_traced_memory()[1] < BYTES_PER_CELL * SIDE**2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", MOTIONS)
def test_a_board_is_refused_just_when_it_lacks_the_symmetry(name):
    """The square has a margin of holes on two sides, and one or two holes inside."""
    margin = [[1, column] for column in range(1, 6)] + [[row, 5] for row in range(2, 6)]
    cells = list(product(range(1, 5), repeat=2))
    for first, second in product(cells[:8], cells):
        holes = {first, second}
        keys = {"shape": "5x5", "holes": margin + [[r + 1, c] for r, c in holes], "symmetry": name}
        if {MOTIONS[name](*hole, 4, 4) for hole in holes} == holes:
            assert Spec(keys)["symmetry"] == name
            continue
        with pytest.raises(BadInput) as error:
            Spec(keys)
        row, column, *hole = map(int, re.findall(r"\d+", error.value.cause))
        assert MOTIONS[name](row - 1, column, 4, 4) == (hole[0] - 1, hole[1])
        assert (hole[0] - 1, hole[1]) in holes
