"""`solve --unique` and `prove --unique`, against brute force and through the kernel."""

import json
from itertools import chain, permutations, product

import pytest

import pavage
from brute import all_tilings
from brute_rules import BruteRules
from pavage import Run, Spec
from pavage.kernel.claims import claims_of
from pavage.questions.solve import prove, solve
from pavage.questions.unique import Doubting, _search_for_second
from random_rules import random_problem

TWO_BY_THREE = [
    [[(0, 0), (1, 0)], [(0, 1), (1, 1)], [(0, 2), (1, 2)]],
    [[(0, 0), (1, 0)], [(0, 1), (0, 2)], [(1, 1), (1, 2)]],
    [[(0, 2), (1, 2)], [(0, 0), (0, 1)], [(1, 0), (1, 1)]],
]


def asked(keys, task=solve, backend="auto", **settings):
    return task(Spec(keys), Run(backend, threads=1, unique=True, **settings))


def verdicts(saved):
    return {claim.name: claim.verdict for claim in claims_of(saved)}


@pytest.mark.parametrize("seed", range(70))
def test_mixed_rules_against_brute_force(seed):
    keys = random_problem(seed)
    tilings, _ = BruteRules(keys).best()
    task, backend = [(solve, "auto"), (prove, "pysat"), (solve, "highs")][seed % 3]
    result = asked(keys, task, backend)
    assert result.unique == (len(tilings) == 1 if tilings else None)
    assert (result.other is not None) == (len(tilings) > 1)
    if tilings:
        assert verdicts(result.to_dict())["uniqueness"] == "checked"


@pytest.mark.parametrize("shape", ["2x2", "1x4", "3x4"])
def test_a_method_that_lists_can_decide_it(shape):
    first = pavage.questions.solve.run_search(Spec(shape=shape), Run(threads=1))
    second = _search_for_second(first, None)
    question = Doubting(second)
    lister = next(entrant for entrant in question.listers if entrant.row.name == "transfer")
    list(question.work(lister, first.run))
    assert second.impossible == (shape == "1x4") == (second.solution is None)


@pytest.mark.parametrize("rows", ["001 011", "0?1 011", "??? 0?0", "010 1?0", "?1? ?1?", "00? ???"])
def test_hidden_numbers_count_tiles_and_numbers(rows):
    grid, solutions = rows.split(), 0
    for tiling, dominoes in product(TWO_BY_THREE, permutations(["00", "01", "11"])):
        for faces in product(*({domino, domino[::-1]} for domino in dominoes)):
            shown = zip(chain(*tiling), "".join(faces), strict=True)
            solutions += all(grid[row][column] in ("?", number) for (row, column), number in shown)
    for task in (solve, prove):
        result = asked({"set": "double-1", "numbers": "\n".join(grid)}, task)
        assert result.unique == (solutions == 1)
        saved = pavage.Result.from_dict(result.to_dict()).to_dict()
        assert set(verdicts(saved).values()) == {"checked"}


def test_symmetry_breaking_hides_no_solution():
    """The two best solutions are mirror images, and the Model for solving keeps only one."""
    keys = {"shape": "1x3", "set": ["1-1"], "cover": "most"}
    assert pavage.count(keys).count == "2"
    assert asked(keys, backend="pysat").unique is False


@pytest.mark.parametrize("kind", ["drat", "lrat", "frontier", "tree", "duals"])
def test_a_certificate_holds_only_for_a_unique_solution(kind):
    keys = {"shape": "2x3", "forbid": [[[1, 1], [1, 2]], [[1, 2], [1, 3]]]}
    assert len(all_tilings(keys | {"shape": [2, 3]})) == 1
    saved = asked(keys, prove, certificate=kind).to_dict()
    assert saved["certificate"]["kind"] == kind
    assert verdicts(saved) == {"tiling": "checked", "uniqueness": "checked"}
    saved["spec"]["forbid"].pop()
    saved["certificate"].pop("cnf", None)
    assert verdicts(saved)["uniqueness"] == "failed"


def test_false_claims_fail():
    several = asked({"shape": "2x3"}).to_dict()
    assert verdicts(several | {"other_tiles": several["tiles"]})["uniqueness"] == "failed"
    assert verdicts(several | {"other_tiles": None, "unique": True})["uniqueness"] == "failed"
    best = asked({"shape": "2x3", "objective": {"maximize": {"tiles": "vertical"}}}, prove)
    assert best.unique
    assert set(verdicts(best.to_dict()).values()) == {"checked"}
    worse = next(
        tiles for tiles in (several["tiles"], several["other_tiles"]) if tiles != best.tiles
    )
    forged = best.to_dict() | {"certificate": None, "unique": False, "other_tiles": worse}
    assert verdicts(forged)["uniqueness"] == "failed"


def test_a_limit_leaves_it_undecided():
    spec, run = Spec(shape="1x4"), Run(threads=1, unique=True, time_limit=60)
    search = pavage.questions.solve.run_search(spec, run.but(unique=False))
    search.run = search.run.but(unique=True, time_limit=1e-9)
    pavage.questions.unique.decide_uniqueness(search, None)
    result = search.result()
    assert (result.status, result.unique, result.reason) == ("solved", None, "time limit reached")


def test_the_command_shows_both_and_a_batch_counts_them(cli, tmp_path):
    assert "Here is a second" in cli("solve", "two-by-four", "--unique").stdout
    specs = [Spec(shape=shape) for shape in ("1x2", "2x2", "2x3", "3x3")]
    batch = pavage.batch(specs, tmp_path / "out", unique=True, jobs=1)
    assert "Solutions: 2 not unique, 1 unique." in batch.text
    lines = (tmp_path / "out" / "results.jsonl").read_text().splitlines()
    assert [json.loads(line).get("unique") for line in lines] == [True, False, False, None]
    assert pavage.verify(tmp_path / "out")
