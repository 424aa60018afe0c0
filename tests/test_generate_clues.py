"""`generate --clues`: one solution and no clue to spare, by brute force or by counting."""

import re
from contextlib import suppress
from copy import deepcopy
from itertools import islice

import pytest

import pavage
from brute_rules import BruteRules
from pavage import BadInput, Run, Spec
from pavage.backends.base import TooLarge
from pavage.questions.count.counting import count
from pavage.questions.generate.puzzles import puzzles as new_puzzles
from pavage.spec.files import examples
from pavage.spec.writing import is_untouched, spec_yaml
from random_rules import random_problem

MAGNETS = {
    "regions": "AABC\nDDBC\nEFGG\nEFHH",
    "pieces": {"piece": "+-", "marks": True, "name": "magnet"},
    "cover": "any",
    "confined": True,
    "apart": {"by": "edges", "only": "same-mark"},
}


def made(keys, clues, number=1, seed=1):
    puzzles = []
    with suppress(TooLarge):
        for result in islice(new_puzzles(Spec(keys), clues, Run(seed=seed, threads=1)), number):
            puzzles.append(result.spec)
    return puzzles


def solutions(keys):
    return int(count(Spec(keys), Run(threads=1)).count)


def without_each(spec, clues):
    """The puzzle with each of its clues left out in turn."""
    keys = deepcopy(dict(spec))
    if clues == "given":
        given = keys.get("given", [])
        yield from (keys | {"given": given[:at] + given[at + 1 :]} for at in range(len(given)))
        return
    if clues == "numbers":
        lists, blank = keys["numbers"], "?"
    else:
        ends = (
            entry.get(end) for entry in keys["constraints"] for end in ("exactly", "min", "max")
        )
        lists, blank = [end for end in ends if isinstance(end, list)], None
    for row in lists:
        for at, clue in enumerate(row):
            if isinstance(clue, int):
                row[at] = blank
                yield deepcopy(keys)
                row[at] = clue


def leaves_a_tile_to_find(tilings):
    """Whether given tiles can single out one of several tilings without being all of it."""
    fewer = (tiling - {tile} for tiling in tilings for tile in tiling)
    return len(tilings) > 1 and any(sum(given <= t for t in tilings) == 1 for given in fewer)


@pytest.mark.parametrize("seed", range(18, 58))
def test_mixed_rules_against_brute_force(seed):
    keys, clues = random_problem(seed) | {"given": []}, ("given", "bounds")[seed % 2]
    tilings, _ = BruteRules(keys).best()
    if not tilings:
        with pytest.raises(BadInput, match="no solution"):
            made(keys, clues)
        return
    puzzles = made(keys, clues)
    assert clues == "bounds" or bool(puzzles) == leaves_a_tile_to_find(list(map(set, tilings)))
    for spec in puzzles:
        if clues == "bounds":
            assert len(BruteRules(keys | {"constraints": spec["constraints"]}).best()[0]) == 1
        assert solutions(spec) == 1
        assert all(solutions(fewer) > 1 for fewer in without_each(spec, clues))


@pytest.mark.parametrize(
    ("keys", "clues"),
    [
        ({"set": "double-2"}, "numbers"),
        ({"set": {"double": 2, "each": {"max": 1}}, "shape": "2x4"}, "numbers"),
        ({"set": ["0-1", "2-3", "3-3"], "shape": "2x3"}, "bounds"),
        (MAGNETS, "bounds"),
        ({"shape": "4x5", "topology": "mobius"}, "given"),
    ],
)
def test_each_kind_against_count(keys, clues):
    puzzles = made(keys, clues, 2)
    assert puzzles[0].replace(name=None) != puzzles[1].replace(name=None)
    assert made(keys, clues) == puzzles[:1]
    for spec in puzzles:
        assert solutions(spec) == 1
        assert all(solutions(fewer) > 1 for fewer in without_each(spec, clues))


def test_a_finished_puzzle_only_loses_clues():
    full = pavage.load("magnets")
    (thinned,) = made(full, "bounds")
    for before, after in zip(full["constraints"], thinned["constraints"], strict=True):
        assert all(b in (a, None) for a, b in zip(before["exactly"], after["exactly"], strict=True))
    assert thinned["constraints"] != full["constraints"]


@pytest.mark.parametrize(
    ("keys", "clues", "reason"),
    [
        ("lits", "given", "already has one solution.*use --clues regions"),
        ("lits", "bounds", "already has one solution.*use --clues regions"),
        ({"shape": "1x4"}, "given", "already has one solution.*larger board"),
        ({"set": "double-0", "numbers": "0 ?"}, "given", "already has one solution"),
        (
            {"shape": "2x2", "pieces": {"piece": "L-tromino", "count": 1}, "cover": "any"},
            "given",
            "the whole solution; try --clues bounds",
        ),
        (
            {"shape": "2x2", "pieces": "1x1", "cover": "any", "clues": {"mean": "cover"}},
            "cells",
            "the whole solution",
        ),
    ],
)
def test_neither_the_input_nor_a_solution_is_a_puzzle(keys, clues, reason):
    (result,) = pavage.generate(keys, clues=clues, seed=1)
    assert result.status == "unknown" and re.search(reason, result.reason)


def test_a_thinned_puzzle_is_not_given_back_but_has_new_ones_like_it():
    (thinned,) = made(MAGNETS, "bounds")
    with pytest.raises(TooLarge, match="leave out --clues"):
        next(new_puzzles(thinned, "bounds", Run(seed=2, threads=1)))
    first, second = made(thinned, None, 2)
    assert first["regions"] == thinned["regions"] and solutions(first) == solutions(second) == 1
    assert len({str(spec["constraints"]) for spec in (thinned, first, second)}) == 3


def test_clues_that_cannot_tell_solutions_apart():
    twins = {"shape": "1x2", "pieces": {"piece": "PN", "marks": True}}
    twins["constraints"] = [{"cells": "covered", "each": "column", "exactly": [None, None]}]
    (result,) = pavage.generate(twins, clues="bounds")
    assert result.status == "unknown"
    assert "no choice of bounds leaves just one solution" in result.reason
    with pytest.raises(BadInput, match="only the dominoes of a `set` have numbers"):
        pavage.generate(twins, clues="numbers")
    with pytest.raises(BadInput, match="did you mean `bounds`"):
        pavage.generate(twins, clues="bonds")


def test_written_specs_read_back(tmp_path):
    names = [name for name, path in examples().items() if path.parent.name in ("rules", "puzzles")]
    specs = [pavage.load(name) for name in names] + [Spec(random_problem(s)) for s in range(60)]
    for spec in specs:
        (path := tmp_path / "spec.yaml").write_text(text := spec_yaml(spec.replace(name="a: 'b'")))
        assert pavage.load(path) == spec.replace(name="a: 'b'")
        assert is_untouched(text) and not is_untouched("tatami: true\n" + text)


def test_the_command_saves_specs_and_a_sheet(cli, tmp_path):
    command = ("generate", "two-by-four", "--clues", "given", "--seed", 1, "-o", "p.yaml")
    cli(*command, "--number", 2, "--sheet", "s.pdf")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "s.pdf").read_bytes())) == 2
    assert "2 unique" in pavage.batch(tmp_path / "p.yaml", tmp_path / "out", unique=True).text
    assert "no further puzzle" in cli(*command, "--number", 99, status=3).stderr
