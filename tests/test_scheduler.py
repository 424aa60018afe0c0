"""The scheduler: methods learn from each other, and a race survives its losers."""

import ast
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import pavage
from pavage import Spec
from pavage.backends.base import Answer, Backend, Cost, Run
from pavage.backends.search import Search
from pavage.backends.solvers.pysat import PySat
from pavage.processes import Worker, call
from pavage.questions.count.counting import count
from pavage.questions.count.stream import Request, batches
from pavage.questions.solve import Solving, prove, run_search, scheduled
from pavage.scheduling.question import entered
from pavage.scheduling.registry import ROW, ROWS, Row, certificate_kinds
from pavage.scheduling.trials import settle

CORNERS = {"shape": "6x6", "holes": "a1 f6"}


class Racer(Backend):
    takes_rows = True

    def cost(self, problem, task):
        return Cost(promise=1.0)


class Endless(Racer):
    name = "endless"

    def solve(self, problem, run):
        while True:
            sum(range(10_000))


class Crashing(Racer):
    name = "crashing"

    def solve(self, problem, run):
        os.kill(os.getpid(), signal.SIGKILL)


class Greedy(Racer):
    name = "greedy"

    def solve(self, problem, run):
        self.hoard = bytearray(b"x") * (300 * 2**20)
        time.sleep(60)


class Wrong(Racer):
    name = "wrong"

    def solve(self, problem, run):
        return Answer("solved", values=[1] * problem.model.size)


class Slow(Racer):
    """It needs many turns, so it never ends if a turn starts it afresh."""

    name = "slow"

    def solve(self, problem, run):
        while time.process_time() < 0.1:
            sum(range(10_000))
        return PySat().solve(problem, replace(run, rivals=None))


class Patient(Racer):
    """It waits until the hoarder is gone."""

    name = "patient"

    def solve(self, problem, run):
        time.sleep(0.05)
        while len(psutil.Process(os.getppid()).children()) > 2:  # itself and its guard
            time.sleep(0.02)
        return PySat().solve(problem, run)


def race(keys, *racers, **settings):
    """A race among just these, from a process of its own."""
    with Worker(inherit=True) as worker:
        return call(worker, _race, keys, racers, settings, seconds=20)


def _race(keys, racers, settings):
    run = scheduled(Run(**settings))
    search = Search(Spec(keys), run, quiet=True)
    rows = [Row(racer.name, "", "find refute optimise") for racer in racers]
    question = Solving(search, entered(rows, search.problem, "solve"))
    for entrant, racer in zip(question.entrants, racers, strict=True):
        entrant.backend = racer()
    settle(question, run)
    failures = {e.row.name: str(e.failure) for e in question.entrants if e.failure}
    return search.result(), failures, len(psutil.Process().children())


@pytest.mark.parametrize("threads", [1, 2])
def test_lanes_take_turns_and_keep_their_state(threads):
    result, _, left = race({"shape": "4x4"}, Endless, Endless, Slow, threads=threads)
    assert (result.status, result.backend, left) == ("solved", "slow", 0)


class Asking(Racer):
    """It holds a race of its own, which never ends."""

    name = "asking"

    def solve(self, problem, run):
        _race({"shape": "2x2"}, [Endless, Endless], {"threads": 1})


class Counting(Racer):
    """It answers once it has seen a whole race within a race stand still."""

    name = "counting"

    def solve(self, problem, run):
        while True:
            with suppress(psutil.Error):
                family = psutil.Process(os.getppid()).children(recursive=True)
                lanes = [one for one in family if one.name() != "sh" and one.pid != os.getpid()]
                if len(lanes) == 3 and all(one.status() == "stopped" for one in lanes):
                    return PySat().solve(problem, run)


def test_a_race_within_a_lane_pauses_with_it():
    result, _, _ = race({"shape": "4x4"}, Asking, Counting, threads=1)
    assert (result.status, result.backend) == ("solved", "counting")


def test_a_lane_that_crashes_or_lies_drops_out(monkeypatch):
    monkeypatch.delenv("PAVAGE_STRICT")
    result, failures, _ = race({"shape": "4x4"}, Crashing, Wrong, Slow, threads=1)
    assert (result.status, result.backend) == ("solved", "slow")
    assert "crashed" in failures["crashing"] and "wrong solution" in failures["wrong"]


def test_a_lane_over_the_memory_limit_drops_out():
    result, failures, _ = race({"shape": "4x4"}, Greedy, Patient, threads=2, memory_limit=2**27)
    assert result.status == "solved" and "memory" in failures["greedy"]


class Modest(Racer):
    """It takes ten times the work that it expects to be worth."""

    name = "modest"

    def cost(self, problem, task):
        return Cost(promise=1.0, limit=0.1)

    def solve(self, problem, run):
        run.spend(1.0)
        return PySat().solve(problem, run)


@pytest.mark.parametrize("racers", [[Modest], [Modest, Modest]])
def test_a_time_limit_outranks_a_methods_own_guess(racers):
    assert race({"shape": "4x4"}, *racers, threads=1, time_limit=15)[0].status == "solved"
    result, failures, _ = race({"shape": "4x4"}, *racers, threads=1)
    assert result.status == "unknown" and "too long" in failures["modest"]


def test_no_question_names_a_method():
    """A sequence has just one method, whose name labels its results."""
    package = Path(pavage.__file__).parent
    files = (
        file
        for part in ("questions", "runner/splitting")
        for file in (package / part).rglob("*.py")
    )
    names = ROW.keys() - certificate_kinds()
    named = {
        (file.name, node.value)
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Constant) and node.value in names
    }
    kind_of_clue = {("kinds.py", "regions"), ("puzzles.py", "regions")}  # not the certifier
    assert named - kind_of_clue == {("sequence.py", "transfer")}


def test_a_race_that_runs_out_of_time_claims_nothing():
    result, _, left = race(CORNERS, Endless, Endless, threads=1, time_limit=0.1)
    assert (result.status, left) == ("unknown", 0)


def test_one_lane_proves_the_optimum_that_another_found():
    result, _, _ = race({"shape": "3x3", "cover": "most"}, _Finder, _Prover, threads=1)
    assert (result.status, result.objective, result.backend) == ("optimal", 8, "finder")


class _Finder(Racer):
    """It finds the best packing, but never knows that."""

    name, takes_rows = "finder", False

    def refusal(self, problem):
        return None

    def solve(self, problem, run):
        return Answer("solved", ROW["matching"].backend().solve(problem, run).solution)


class _Prover(Racer):
    """It looks only for what beats a rival."""

    name = "prover"

    def solve(self, problem, run):
        while run.rivals.best is None:
            time.sleep(0.005)
        return Answer("unknown") if run.outdated() else PySat().solve(problem, run)


def test_a_solver_settles_a_count_at_zero():
    # Too wide for the transfer matrix, but nothing can cover the cell beside the corner.
    keys = {"shape": "41x41", "pieces": "L-tromino", "holes": "a2 b2 c2 c1"}
    result = count(Spec(keys), Run(time_limit=60))
    assert (result.status, result.count) == ("impossible", "0")


def test_the_transfer_matrix_solves_and_optimises():
    assert (
        pavage.solve({"shape": "9x15", "pieces": "Y-pentomino"}, "transfer").status == "impossible"
    )
    keys = {"shape": "5x5", "pieces": "T-tetromino", "cover": "most"}
    assert pavage.solve(keys, "transfer").objective == pavage.solve(keys, "pysat").objective == 20


def test_samples_do_not_depend_on_the_cores():
    keys = {"shape": "2x6", "pieces": [{"piece": "L-tromino"}, {"piece": "domino"}]}
    for spec in (
        Spec(keys),
        Spec(shape="24x24"),
        Spec(shape="3x20", pieces="pentominoes"),
    ):
        request = Request("auto", 2, random=True)
        drawn = [
            [
                (one.form.tolist(), one.origin.tolist())
                for _, batch in batches(spec, run, request)
                for one in batch
            ]
            for run in (Run(seed=3, threads=1), Run(seed=3, threads=4))
        ]
        assert drawn[0] == drawn[1] and len(drawn[0]) == 2


@pytest.mark.parametrize(
    ("backend", "proved_by"),
    [
        ("highs", "pysat:cadical195"),
        ("pysat:minisat22", "pysat:cadical195"),
        ("pysat:maplesat", "pysat:cadical195"),
        ("pysat:glucose4", "pysat:glucose4"),
        ("pysat:cadical153", "pysat:cadical153"),
        ("pysat:lingeling", "pysat:lingeling"),
        ("pysat:maplechrono", "pysat:maplechrono"),
    ],
)
def test_a_proof_is_credited_to_the_solver_that_wrote_it(backend, proved_by):
    result = prove(Spec(CORNERS), Run(backend, certificate="drat"))
    assert (result.status, result.backend, result.proved_by) == ("impossible", backend, proved_by)
    assert pavage.verify(result)


@pytest.mark.parametrize("kind", ["colouring", "hall", "drat"])
def test_the_kind_of_certificate_can_be_chosen(kind):
    result = pavage.prove(CORNERS, certificate=kind)
    assert (result.status, result.certificate["kind"]) == ("impossible", kind)
    assert pavage.verify(result)


def test_a_kind_that_does_not_apply_proves_nothing():
    result = pavage.prove(CORNERS, certificate="parity")
    assert (result.status, result.certificate) == ("unknown", None)
    assert "no `parity` certificate" in result.reason
    with pytest.raises(pavage.BadInput, match="colouring"):
        pavage.prove(CORNERS, certificate="colourings")


def test_a_short_certificate_is_preferred_to_a_quicker_clause_proof():
    keys = {"shape": "30x30", "pieces": "1x4", "holes": "a2 b1 b2 c1"}
    result = run_search(Spec(keys), Run(threads=2), proving=True).result()
    assert result.status == "impossible" and result.certificate["kind"] != "drat"


def test_every_row_names_its_class():
    assert [row.backend().name for row in ROWS] == [row.name for row in ROWS]
    assert all(row.backend().certificates for row in ROWS if row.can("certify"))


def test_a_small_spec_imports_only_the_methods_that_it_runs():
    code = (
        "import sys, pavage; from pavage.questions.solve import solve;"
        "solve(pavage.Spec(shape='6x6'), pavage.Run()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    methods = {name.split(".")[3] for name in loaded if name.startswith("pavage.backends.methods.")}
    assert "matching" in methods and not methods & {"transfer", "dimers", "growth", "exact_cover"}
    assert not {"pysat", "highspy", "numba", "pavage.scheduling.race"} & set(loaded)


HEAVY = {"numba", "scipy", "matplotlib", "ortools", "highspy", "flint", "msgspec", "psutil", "dask"}
HEAVY |= {"pavage.scheduling.race", "pavage.saving", "pavage.render.pictures", "pavage.runner.pool"}


@pytest.mark.parametrize("command", ["solve fault-free-5x6", "prove mutilated-chessboard"])
def test_a_small_command_imports_nothing_heavy(command):
    """Python lists the imports of the forked worker too."""
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pavage", *command.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pavage.kernel.solution" in imported and not imported & HEAVY
