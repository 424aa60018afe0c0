"""How Gurobi and RoundingSat end, replayed by a script with the lines that they print."""

import shlex
import sys

import pytest

import pavage
from pavage.backends.base import Problem, Run
from pavage.backends.solvers.highs import Highs
from pavage.errors import BadInput, SolverFailed
from pavage.scheduling.registry import find_backend

PACKING = {
    "shape": "3x3",
    "cover": "most",
    "holes": "a2 b1",
}  # two light cells are left, so two dominoes fit
CORNERS = {"shape": "4x4", "holes": "a1 d4"}

OPTIMAL = """Solution count 1: -1

Optimal solution found (tolerance 1.00e-04)
Best objective -1.000000000000e+00, best bound {bound}, gap 0.0000%
"""
INFEASIBLE = "Solution count 0\n\nModel is infeasible\nBest objective -, best bound -, gap -\n"
TIMED_OUT = "Solution count 0\n\nTime limit reached\nBest objective -, best bound -, gap -\n"
STOPPED = (
    "Solution count 1: -1\n\nTime limit reached\nBest objective -1.0e+00, best bound 0.0e+00\n"
)

_REPLAY = """
import pathlib, sys
printed, saved, status, _, path = sys.argv[1:]
print(pathlib.Path(printed).read_text())
if text := pathlib.Path(saved).read_text():
    pathlib.Path(path).write_text(text)
sys.exit(int(status))
"""


@pytest.fixture
def replay(tmp_path):
    def backend(form, printed, saved="", status=0):
        files = {"replay.py": _REPLAY, "printed": printed, "saved": saved}
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        words = [sys.executable, "-S", *(str(tmp_path / name) for name in files), str(status)]
        return f"cmd:{shlex.join(words)} {{{form}}} {{solution}}"

    return backend


@pytest.fixture(scope="module")
def best():
    """The Model's variables in a best packing."""
    problem = Problem(pavage.Spec(PACKING))
    return [round(float(value)) for value in Highs().solve(problem, Run()).values]


def sol_file(values):
    lines = (f"x{number} {value}\n" for number, value in enumerate(values, 1))
    return "# Solution for model objective\n# Objective value = -1\n" + "".join(lines)


@pytest.mark.parametrize(
    ("log", "status"),
    [
        (INFEASIBLE, "impossible"),
        ("Model is infeasible or unbounded\n", "impossible"),
        ("Set parameter Cutoff to value 100\n" + INFEASIBLE, "unknown"),
        (TIMED_OUT, "unknown"),
    ],
)
def test_gurobis_log_gives_the_verdict_when_it_saves_nothing(replay, tmp_path, log, status):
    result = pavage.solve(CORNERS, replay("lp", log))
    assert (result.status, result.certificate) == (status, None)
    assert pavage.decode(CORNERS, tmp_path / "printed").status == status


def _first_answer(backend):
    return find_backend(backend).solve(Problem(pavage.Spec(PACKING)), Run())


@pytest.mark.parametrize(
    ("log", "status"),
    [
        (OPTIMAL.format(bound="-1.000000000000e+00"), "optimal"),
        (OPTIMAL.format(bound="0.000000000000e+00"), "solved"),  # under a wide MIPGap
    ],
)
def test_gurobis_optimum_is_believed_only_without_a_gap(replay, best, log, status):
    assert _first_answer(replay("lp", log, sol_file(best))).status == status


def test_gurobis_solution_at_its_time_limit_is_kept(replay, best):
    result = pavage.solve(PACKING, replay("lp", STOPPED, sol_file(best)))
    assert (result.status, result.objective) == ("feasible", 4)


def test_gurobis_log_alone_is_no_solution(replay, tmp_path):
    with pytest.raises(SolverFailed, match="saved no answer"):
        pavage.solve(PACKING, replay("lp", OPTIMAL.format(bound=-1)))
    with pytest.raises(BadInput, match="ResultFile"):
        pavage.decode(PACKING, tmp_path / "printed")


@pytest.mark.parametrize("status", [2, 3, 4, 40])
def test_a_solution_at_a_solvers_own_limit_is_kept(replay, best, status):
    model = " ".join(f"{'' if true else '-'}x{number}" for number, true in enumerate(best, 1))
    backend = replay("opb", f"s SATISFIABLE\nv {model}\nc Time limit exceeded\n", status=status)
    result = pavage.solve(PACKING, backend)
    assert (result.status, result.objective) == ("feasible", 4)


def test_a_solvers_own_limit_is_never_a_verdict(replay, tmp_path):
    result = pavage.solve(CORNERS, replay("opb", "s TIMELIMIT\n", status=4))
    assert result.status == "unknown" and result.reason
    assert pavage.decode(CORNERS, tmp_path / "printed").status == "unknown"
    with pytest.raises(SolverFailed, match="exit status 4"):
        pavage.solve(CORNERS, replay("opb", "s UNSATISFIABLE\n", status=4))
