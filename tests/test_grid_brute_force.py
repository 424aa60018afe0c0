"""Random small problems on triangles, hexagons and graphs, with all their rules."""

import json
from collections import Counter
from contextlib import suppress

import jsonschema
import pytest
import yaml

import pavage
from brute_grids import as_cells, brute
from pavage import Run, Spec, Unsupported
from pavage.kernel.claims import claims_of
from pavage.kernel.recount import WORK, best_solutions
from pavage.kernel.rules import read_problem
from pavage.questions.count.counting import count
from pavage.questions.solve import prove, solve
from pavage.scheduling.registry import METHODS
from pavage.spec.files import only_problem
from pavage.spec.schema import spec_schema
from pavage.spec.source import Source
from pavage.spec.writing import spec_yaml
from random_grids import plain_problem, random_problem

SCHEMA = jsonschema.Draft202012Validator(spec_schema())
GRIDS = ["triangular", "hexagonal", "graph"]
SEEDS = [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 80))]


def verdicts(result):
    return {claim.verdict for claim in claims_of(json.loads(result.to_json()), WORK)}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("grid", GRIDS)
def test_mixed_rules_against_brute_force(grid, seed):
    keys = random_problem(grid, seed)
    tilings, best = brute(keys).best()
    saved = json.loads(json.dumps(dict(spec := Spec(keys))))
    SCHEMA.validate(keys)
    SCHEMA.validate(saved)
    for text in (json.dumps(saved), yaml.safe_dump(json.loads(json.dumps(keys))), spec_yaml(spec)):
        assert only_problem(Source("", text)) == spec
    assert best_solutions(read_problem(saved), WORK)[2].count == len(tilings)

    for method in ["auto"] + ["sat"] * (len(tilings) < 60):
        counted = count(spec, Run(threads=1), method)
        assert (counted.count, counted.objective) == (str(len(tilings)), best), method
        assert verdicts(counted) == {"checked"}

    found = solve(spec, Run(["auto", "highs", "pysat"][seed % 3], threads=1))
    assert (found.status == "impossible", found.objective) == (not tilings, best)
    if tilings:
        laid = {as_cells(tile["cells"]) for tile in json.loads(found.to_json())["tiles"]}
        assert laid in [{tile.cells for tile in tiling} for tiling in tilings]

    proof = prove(spec, Run(["auto", "pysat"][seed % 2], threads=1))
    assert (proof.status == "impossible", proof.objective) == (not tilings, best)
    assert verdicts(proof) == {"checked"}


@pytest.mark.parametrize("grid", GRIDS)
def test_enumerate_lists_each_solution_once(grid):
    for seed in range(8):
        tilings, _ = brute(keys := random_problem(grid, seed)).best()
        if len(tilings) < 60:
            listed = [json.loads(result.to_json())["tiles"] for result in pavage.enumerate(keys)]
            ours = [frozenset(as_cells(tile["cells"]) for tile in tiles) for tiles in listed]
            assert Counter(ours) == Counter(frozenset(t.cells for t in each) for each in tilings)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("grid", GRIDS)
def test_every_method_that_takes_a_plain_problem_is_right(grid, seed):
    keys = plain_problem(grid, seed)
    spec, number = Spec(keys), len(brute(keys).tilings())
    assert count(spec, Run(threads=1), "auto").count == str(number)
    for method in METHODS:
        if method != "sat" or number < 60:
            with suppress(Unsupported):
                assert count(spec, Run(threads=1), method).count == str(number), method
    for backend in ("exact-cover", "matching", "transfer", "skyline"):
        with suppress(Unsupported):
            status = solve(spec, Run(backend, threads=1)).status
            assert status == ("solved" if number else "impossible"), backend
    assert verdicts(prove(spec, Run(threads=1))) == {"checked"}
