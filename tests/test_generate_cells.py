"""`generate --clues cells`: one solution, by counting."""

from itertools import islice

import numpy as np
import pytest

import pavage
from pavage import BadInput, Run, Spec
from pavage.questions.generate.puzzles import puzzles as new_puzzles
from pavage.spec.writing import spec_yaml
from test_generate_clues import made, solutions

RECTANGLES = {"shape": "5x5", "pieces": "rectangles"}
FLEET = {"shape": "5x5", "cover": "any", "apart": "corners", "clues": {"mean": "part"}}
FLEET["pieces"] = [{"piece": f"1x{cells}", "count": 1 + (cells < 3)} for cells in (1, 2, 3)]
LANES = [{"cells": "covered", "each": each, "exactly": [None] * 5} for each in ("row", "column")]
PARK = {"shape": "4x5", "pieces": "trominoes", "cover": "any", "apart": "edges"}
THINNED = [
    FLEET | {"constraints": LANES},
    PARK | {"connected": "empty", "clues": {"mean": "cover"}},
    {"shape": "4x5", "pieces": "tetrominoes", "stock": "any", "clues": {"mean": "piece"}},
    {"shape": "4x4", "pieces": "rectangles", "clues": {"mean": "area"}},
    RECTANGLES | {"clues": {"mean": "area", "per_tile": {"max": 1}}, "shape": "3x4"},
]


def without_each(spec):
    words = np.array([*spec.clues.words, "."], object)[spec.clues.labels]
    for cell in np.flatnonzero(spec.clues.labels >= 0):
        fewer = words.copy()
        fewer.flat[cell] = "."
        yield spec.replace(clues=spec["clues"] | {"picture": fewer.tolist()})


def read_back(spec, tmp_path):
    (path := tmp_path / "puzzle.yaml").write_text(spec_yaml(spec))
    return pavage.load(path)


@pytest.mark.parametrize("keys", THINNED)
def test_no_clue_can_be_spared(keys, tmp_path):
    first, second = made(keys, "cells", 2)
    assert first.replace(name=None) != second.replace(name=None)
    assert made(keys, "cells") == [first] == [read_back(first, tmp_path)]
    assert solutions(first) == solutions(second) == 1
    assert all(solutions(fewer) != 1 for fewer in without_each(first))
    assert all(None not in entry["exactly"] for entry in first.get("constraints", ()))


@pytest.mark.parametrize(
    "keys",
    [
        RECTANGLES | {"clues": {"mean": "area", "per_tile": 1}},
        RECTANGLES | {"clues": {"mean": "area", "per_tile": 2}},
        RECTANGLES | {"clues": {"mean": "area", "per_tile": 1}, "topology": "cylinder"},
        RECTANGLES | {"clues": {"mean": "proportions", "per_tile": 1}, "tatami": True},
        {"shape": "6x6", "pieces": "squares", "clues": {"mean": "area", "per_tile": 1}},
        {"grid": "hexagonal", "shape": {"parallelogram": [3, 4]}, "pieces": "trihexes"}
        | {"stock": "any", "clues": {"mean": "piece", "per_tile": 1}},
    ],
)
def test_so_many_clues_in_each_tile(keys, tmp_path):
    results = list(islice(new_puzzles(Spec(keys), "cells", Run(seed=1, threads=1)), 2))
    assert results[0].spec["clues"] != results[1].spec["clues"]
    for result in results:
        spec, tiles = result.spec, result.solution.tiles
        assert solutions(read_back(spec, tmp_path)) == 1
        assert set(tiles.overlap(spec.clues.labels >= 0)) == {keys["clues"]["per_tile"]}
        assert tiles.areas.max() > 2
    (new,) = made(results[0].spec, "cells")  # with the same seed
    assert new["clues"] != results[0].spec["clues"]


def test_a_finished_puzzle_only_loses_clues():
    full = "4 4 2\n4 4 2\n3 3 3"
    (spec,) = made({"pieces": "rectangles", "clues": {"mean": "area", "picture": full}}, "cells")
    kept = np.array([*spec.clues.words, "."])[spec.clues.labels].ravel().tolist()
    assert "." in kept and all(a in (b, ".") for a, b in zip(kept, full.split(), strict=True))


def test_the_clues_must_have_a_meaning():
    with pytest.raises(BadInput, match="what they mean"):
        pavage.generate(RECTANGLES, clues="cells")
