"""CP-SAT, and SAT solvers that run as programs."""

import json
import shlex
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pavage
from brute import Brute, all_tilings, as_cells
from conftest import program
from pavage.errors import BadInput, CheckFailed, SolverFailed
from strategies import problems


@pytest.fixture(scope="module")
def cadical():
    return f"cmd:{shlex.quote(program('cadical'))}"


@pytest.fixture(scope="module", params=["cpsat", "cadical"])
def backend(request):
    return "cpsat" if request.param == "cpsat" else request.getfixturevalue("cadical") + " {cnf}"


@settings(max_examples=60)
@given(keys=problems(covers=("all", "all", "any")))
def test_answers_match_brute_force(backend, keys):
    result, tilings = pavage.solve(keys, backend), all_tilings(keys)
    assert (result.backend, result.status) == (backend, "solved" if tilings else "impossible")
    assert not tilings or as_cells(result.tiles) in tilings


@settings(max_examples=30)
@given(keys=problems(), sense=st.sampled_from([("minimize", min), ("maximize", max)]))
def test_optima_match_brute_force(backend, keys, sense):
    brute = Brute(keys)
    best = sense[1]((len(brute.faults(tiling)) for tiling in brute.tilings()), default=None)
    result = pavage.solve(keys | {"goals": {sense[0]: "faults"}}, backend)
    assert (result.objective, result.bound) == (best, best)


@settings(max_examples=20)
@given(halves=st.permutations([0, 1, 2] * 4))
def test_uniqueness_matches_brute_force(backend, halves):
    numbers = [halves[:4], halves[4:8], halves[8:]]
    count = len(all_tilings({"shape": [3, 4], "numbers": numbers}))
    assert pavage.solve({"numbers": numbers}, backend).unique == (count == 1 if count else None)


def test_cpsat_reports_as_it_goes_and_a_stopped_search_is_not_optimal():
    keys, seen = {"shape": "11x11", "pieces": "T-tetromino", "cover": "most"}, []
    result = pavage.solve(keys, "cpsat", threads=1, time_limit=1.5, progress=seen.append)
    values = [step.objective for step in seen if step.objective is not None]
    assert values == sorted(values) and values[-1] == result.objective
    assert all(step.bound >= result.objective for step in seen if step.bound is not None)
    assert (result.status == "optimal") == (result.bound == result.objective)


def test_cpsat_does_not_call_a_gap_optimal():
    keys = {"shape": "7x7", "pieces": "T-tetromino", "cover": "most"}
    result = pavage.solve(keys, "cpsat", threads=1, options={"absolute_gap_limit": "100"})
    assert (result.status, result.objective) == ("optimal", pavage.solve(keys, "highs").objective)


def test_cpsat_takes_options_and_seeds():
    options = {"max_number_of_conflicts": "1", "cp_model_presolve": "false", "num_workers": 1}
    options |= {"linearization_level": 0, "search_branching": "automatic_search"}
    assert pavage.solve("mutilated-chessboard", "cpsat", options=options).status == "unknown"
    options = {"permute_variable_randomly": True}
    first, again, other = (
        pavage.solve({"shape": "8x8"}, "cpsat", threads=1, seed=seed, options=options).tiles
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize(
    "option",
    [
        {"no_such": 1},
        {"merge_from": 1},
        {"num_workers": "many"},
        {"num_workers": "99999999999"},
        {"num_workers": "-1"},
        {"max_time_in_seconds": "soon"},
        {"search_branching": "sideways"},
    ],
)
def test_cpsat_refuses_bad_options(option):
    with pytest.raises(BadInput, match=next(iter(option))):
        pavage.solve("two-by-four", "cpsat", options=option)


def test_cpsat_says_how_to_install_it():
    code = "import sys; sys.modules['ortools'] = None; from pavage.cli import main; main()"
    command = [sys.executable, "-c", code, "solve", "two-by-four", "--backend", "cpsat"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert 'pip install ".[cpsat]"' in done.stderr


@pytest.mark.parametrize("rest", ["", "-q --seed={seed} {cnf}", "-w {answer} {cnf}"])
def test_ways_to_write_a_command(cadical, rest):
    assert pavage.solve("fault-free-5x6", f"{cadical} {rest}", seed=7).status == "solved"


def test_an_outside_unsatisfiable_is_only_the_solvers_word(cadical, cli):
    done = cli("solve", "fault-free-6x6", "--backend", cadical, "-o", "no.json")
    assert "solver's word" in done.stdout
    cli("verify", "no.json", status=3)


def test_a_program_that_gives_up_or_runs_out_of_time_is_unknown(cadical):
    hard = {"shape": "20x20", "holes": [[1, 1], [20, 20]]}
    assert pavage.solve(hard, f"{cadical} -c 5").status == "unknown"
    assert pavage.solve(hard, cadical, time_limit=0.3).status == "unknown"


def test_no_shell_runs_the_command(cli, tmp_path):
    cli("solve", "two-by-four", "--backend", "cmd:echo {cnf} ; touch a > b $(touch c)", status=1)
    assert not list(tmp_path.iterdir())


def test_a_spec_cannot_name_a_command(cli, tmp_path):
    spec = json.dumps({"shape": "2x2", "backend": "cmd:touch ran"})
    cli("solve", "-", stdin=spec, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "error", "words"),
    [
        ("", BadInput, "name a program"),
        ("no-such-solver {cnf}", BadInput, "no program 'no-such-solver'"),
        ("cat '{cnf}", BadInput, "No closing quotation"),
        ("cat {file}", BadInput, "not {file}"),
        ("cat {cnf}", SolverFailed, "printed no `s SATISFIABLE`"),
        ("sh -c 'echo s UNSATISFIABLE; kill -KILL $$'", SolverFailed, "crashed"),
        ("sh -c 'echo no licence >&2; exit 1'", SolverFailed, "exit status 1.*no licence"),
        ("sh -c 'echo s UNSATISFIABLE; exit 10'", SolverFailed, "contradicted"),
        ("sh -c 'echo s SATISFIABLE'", SolverFailed, "gave no values"),
        ("sh -c 'echo s SATISFIABLE; echo v 1 2 0'", CheckFailed, "wrong solution"),
    ],
)
def test_a_bad_program_gets_a_clear_message(command, error, words):
    with pytest.raises(error, match=words):
        pavage.solve("two-by-four", f"cmd:{command}")
