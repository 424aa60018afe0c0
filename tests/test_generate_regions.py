"""`generate --clues regions`: regions that leave one solution, by brute force or count."""

from collections import Counter

import numpy as np
import pytest

import pavage
from brute_rules import BruteRules
from pavage import BadInput, Spec, Unsupported
from pavage.arrays import components
from pavage.geometry import Board
from test_generate_clues import made, solutions


def per_region(**count):
    return {"each": "region", **count}


NORINORI = {
    "cover": "any",
    "apart": "edges",
    "pieces": [{"piece": "##", "name": "pair", "count": {"min": 0}}],
}
NORINORI["constraints"] = [per_region(cells="covered", exactly=2)]
STARS = {"pieces": "1x1", "cover": "any", "apart": "corners"}
STARS["constraints"] = [
    {"tiles": "all", "each": e, "exactly": 1} for e in ("row", "column", "region")
]
LITS = {key: value for key, value in pavage.load("lits").items() if key not in ("shape", "regions")}


def with_a_region(keys):
    """The board as one region, as the command reads a spec that has none."""
    board = Spec({key: keys[key] for key in ("grid", "shape") if key in keys})
    cells = board.frame.written(np.flatnonzero(board.free))
    one = np.where(board.free, "A", ".").tolist() if board.is_square else {"cells": {"A": cells}}
    return {"regions": one} | keys


def sizes_if_connected(spec):
    labels, pairs = spec.regions.labels.ravel(), Board(spec).adjacent
    pairs = pairs[labels[pairs[:, 0]] == labels[pairs[:, 1]]]
    parts = components(len(labels), *pairs.T)[spec.free.ravel()]
    assert (labels[spec.free.ravel()] >= 0).all() and len(set(parts)) == len(spec.regions.names)
    return sorted(Counter(parts.tolist()).values())


@pytest.mark.parametrize(
    "keys",
    [
        NORINORI | {"shape": "3x5"},
        NORINORI | {"shape": "4x4", "topology": "cylinder"},
        {"shape": "4x4", "confined": True, "regions": "AABB\nAABB\nCCDD\nCCDD"},
        NORINORI | {"shape": "4x4", "constraints": [per_region(cells="empty", exactly=2)]},
    ],
)
def test_against_brute_force(keys):
    puzzles = made(with_a_region(keys), "regions", 3)
    assert len({spec["regions"] for spec in puzzles}) == 3
    for spec in puzzles:
        assert max(sizes_if_connected(spec)) > 2
        assert (
            len(BruteRules(keys | {"shape": spec.size, "regions": spec["regions"]}).best()[0]) == 1
        )


@pytest.mark.parametrize(
    "keys",
    [
        LITS | {"shape": "6x6"},
        STARS | {"shape": "6x6"},
        NORINORI | {"grid": "hexagonal", "shape": {"hexagon": [3, 3, 3]}, "pieces": "dihex"},
        NORINORI | {"shape": "2x3x3"},
    ],
)
def test_against_count(keys):
    if keys["shape"] == "2x3x3":
        keys = keys | {"regions": {"layers": ["AAA\nAAA"] * 3}}
    puzzles = made(with_a_region(keys), "regions", 2)
    assert puzzles[0]["regions"] != puzzles[1]["regions"]
    assert made(with_a_region(keys), "regions") == puzzles[:1]
    for spec in puzzles:
        assert sum(sizes_if_connected(spec)) == spec.area and solutions(spec) == 1


@pytest.mark.slow
def test_listed_bounds_are_those_of_the_new_solution():
    keys = NORINORI | {"regions": "AABBC\nAABBC\nDDEEF\nDDEEF"}
    rows = {"cells": "covered", "each": "row", "exactly": [None] * 4}
    keys["constraints"] = [per_region(cells="covered", exactly=[2] * 6), rows]
    (spec,) = made(keys, "regions")
    by_region, by_row = (entry["exactly"] for entry in spec["constraints"])
    assert len(by_region) == 6 and sum(by_region) == sum(by_row)
    assert (
        len(
            BruteRules(
                keys
                | {
                    "shape": spec.size,
                    "regions": spec["regions"],
                    "constraints": spec["constraints"],
                }
            ).best()[0]
        )
        == 1
    )


def test_regions_that_are_just_the_tiles_are_no_puzzle():
    keys = {"shape": "2x4", "confined": True, "constraints": [per_region(tiles="all", exactly=1)]}
    (result,) = pavage.generate(keys, clues="regions", seed=1)
    assert result.status == "unknown" and "without showing every tile" in result.reason


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        ({"shape": "4x4"}, BadInput, "no rule holds of every region"),
        ({"shape": "3x3", "confined": True}, BadInput, "no solution"),
        ({"shape": "4x4", "confined": "maybe"}, BadInput, "expected true or false"),
        (
            {"shape": "4x4", "constraints": [{"tiles": "all", "in": "A", "max": 1}]},
            BadInput,
            "there are no regions",
        ),
        (
            {"shape": "3x3", "confined": True, "cover": "most"},
            Unsupported,
            "which solutions are best",
        ),
        ({"shape": "3x3", "confined": True, "cover": "maximal"}, Unsupported, "`cover: maximal`"),
        (
            {
                "regions": "AB",
                "confined": True,
                "constraints": [{"tiles": "all", "in": "A", "max": 1}],
            },
            Unsupported,
            "list its cells",
        ),
    ],
)
def test_refusals(keys, error, message):
    with pytest.raises(error, match=message):
        pavage.generate(keys, clues="regions")


def test_a_picture_of_clues_gives_the_board_for_new_regions():
    clues = {"picture": "2 . . .\n. . . .\n. . . .\n. . . .", "mean": "area"}
    (puzzle,) = pavage.generate({"clues": clues, "confined": True}, clues="regions", seed=1)
    assert puzzle.spec.size == (4, 4) and pavage.count(puzzle.spec).count == "1"


@pytest.mark.slow
def test_the_command_draws_regions_for_a_bare_shape_and_by_default(cli, tmp_path):
    rules = "cover: any\napart: edges\nconstraints: [{cells: covered, each: region, exactly: 2}]\n"
    (tmp_path / "bare.yaml").write_text(f"shape: 6x6\n{rules}")
    options = ("bare.yaml", "--number", 2, "--seed", 5)
    cli("generate", *options, "--clues", "regions", "-o", "new.yaml")
    assert cli("generate", *options).stdout == (tmp_path / "new.yaml").read_text()
    assert "2 unique" in pavage.batch(tmp_path / "new.yaml", tmp_path / "out", unique=True).text
