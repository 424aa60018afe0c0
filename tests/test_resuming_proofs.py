"""Scans in `prove --out`, series of short runs, and what a time-out says."""

import json
import random

import numpy as np
import pytest

import pavage
from pavage.backends import checkpoints
from pavage.backends.base import Problem, Run
from pavage.backends.certifiers.row_backend import FrontierStates
from pavage.backends.checkpoints import Checkpoints
from pavage.backends.run import OutOfPatience
from pavage.errors import CheckFailed
from pavage.kernel.cubes import SplitRows
from pavage.results.checking import check_certificate, problem_of
from pavage.spec import Spec
from test_splitting import T_BOARD, leaves, lines_of, rewrite

L_PIECE = {"piece": "L-pentomino", "reflect": False}
HOPELESS = {"shape": "20x20", "holes": [[1, 1], [20, 20]]}  # for a search tree or a clause proof


def notes_of(folder):
    return json.loads((folder / "unfinished" / "tries.json").read_text())


def test_scans_prove_cubes_and_each_only_its_own(tmp_path):
    result = pavage.prove(T_BOARD, out=tmp_path, cubes=4, certificate="frontier", threads=1)
    assert result.cubes >= 4 and pavage.verify(tmp_path)
    assert not (tmp_path / "unfinished").exists()
    lines = lines_of(tmp_path)
    assert {line["certificate"]["kind"] for line in leaves(lines)} == {"frontier"}
    first = leaves(lines)[0]["certificate"]
    for line in leaves(lines):
        line["certificate"] = first
    rewrite(tmp_path, lines, reseal=True)
    assert pavage.verify(tmp_path).claims["cover"] == "failed"


def test_no_scan_refutes_a_cube_that_has_a_tiling():
    """Every cube gets the scans of all the empty ones. The tilings are known from their list."""
    keys, chance = {"shape": "4x6", "pieces": "L-tromino"}, random.Random(1)
    problem = Problem(Spec(**keys))
    stated, placements = problem_of(problem.board), problem.board.placements
    rows = SplitRows(stated, counting=False)
    tilings = [set(placements.index_of(s.solution.tiles).tolist()) for s in pavage.enumerate(keys)]
    scans, occupied = [], []
    for _ in range(30):
        cells = chance.sample(range(24), 2)
        false = rows.false_in([(c, chance.sample(sorted(rows.variables(c)), 2)) for c in cells])
        stated.assumed = tuple((variable, 0) for variable in false)
        scan = FrontierStates().solve(problem, Run()).certificate
        assert (scan is None) == any(not tiling & false for tiling in tilings)
        if scan:
            check_certificate(problem.board, scan)
        (scans if scan else occupied).append(scan or stated.assumed)
    assert len(scans) > 4 and len(occupied) > 4
    for stated.assumed in occupied[:5]:
        for scan in scans:
            with pytest.raises(CheckFailed):
                check_certificate(problem.board, scan)


def test_a_scan_that_is_stopped_again_and_again_gives_the_same_certificate(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "_LEAST_GAP_SECONDS", 0)
    monkeypatch.setattr(checkpoints, "_GAP_PER_SAVE", 0)
    problem, scan = Problem(Spec(shape="5x7", pieces="L-tromino")), FrontierStates()
    run, stops, found = Run(checkpoints=Checkpoints(tmp_path / "scan", "subject")), 0, None
    while not found:
        try:
            found = scan.solve(problem, run.within(2e-4)).certificate
        except OutOfPatience:
            stops += 1
    assert stops > 2 and found == scan.solve(problem, Run()).certificate
    words = check_certificate(problem.board, found)
    assert scan.have_checked(problem, found, run) == words
    saved = run.checkpoints.of("checking", None)
    assert saved.read() and not run.checkpoints.of("checking", 5).read()
    saved.write([1, np.zeros((found["words"], 1), np.uint64) + np.uint64(2**40)])
    with pytest.raises(CheckFailed):  # so the check really starts from what was saved
        scan.have_checked(problem, found, run)
    assert not list(tmp_path.iterdir())
    (tmp_path / "scan.listing.npz").write_bytes(b"PK\x03\x04 damaged")
    assert scan.solve(problem, run).certificate == found


@pytest.mark.slow
def test_short_runs_finish_a_scan_that_none_of_them_could(tmp_path):
    spec = {"shape": "15x17", "pieces": L_PIECE}
    for _ in range(100):
        result = pavage.prove(spec, out=tmp_path, threads=2, time_limit=0.7, certificate="frontier")
        if result.status != "unknown":
            break
        assert "no proof yet" in result.reason and "resume" in result.reason
    assert pavage.verify(tmp_path)


@pytest.mark.slow
def test_a_resumed_run_repeats_no_failed_try(tmp_path):
    def run():
        return pavage.prove(HOPELESS, out=tmp_path, certificate="drat", threads=2, time_limit=1.5)

    assert "The cubes are at" in run().reason
    before, saved = notes_of(tmp_path), len(lines_of(tmp_path))
    failed = [path for path, _, is_too_hard, *_ in before["agenda"]["cubes"] if is_too_hard]
    for _ in range(5):  # a busy machine may get no cube done in one run
        assert run().status == "unknown"
        if len(lines_of(tmp_path)) > saved:
            break
    (race,) = before["whole"]["longest"]
    assert notes_of(tmp_path)["whole"]["longest"][race] == before["whole"]["longest"][race]
    later = lines_of(tmp_path)[saved:]
    assert later and all("parts" in line for line in later if line["cube"] in failed)
    (tmp_path / "unfinished" / "tries.json").write_text("[1, {")
    assert pavage.prove(HOPELESS, out=tmp_path, certificate="drat", time_limit=0.1).reason
    assert pavage.verify(tmp_path).status == "unverified"


def test_a_time_out_says_what_came_closest_and_what_to_run():
    spec = {"shape": "10x10", "holes": [[1, 1], [10, 10]]}
    result = pavage.prove(spec, "pysat", certificate="tree", time_limit=0.01)
    assert result.status == "unknown" and result.reason.startswith("time limit reached, with no")
    assert "--out DIR" in result.reason
    for seconds in (1, 3, 9):  # a busy machine may need longer to get under way
        reason = pavage.prove(HOPELESS, certificate="tree", threads=1, time_limit=seconds).reason
        if "Closest: search-tree (about" in reason:
            break
    assert "Closest: search-tree (about" in reason and "impossible" not in reason
