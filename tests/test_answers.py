"""What real solvers print and save, and how they are started."""

import shutil
import subprocess
import tempfile

import pytest

import pavage
from pavage.encoders.answers import read_answer
from pavage.scheduling.registry import find_backend

TERMS = [
    {"tile": [[row, column], [row, column + 1]], "weight": 1 + (5 * row + 7 * column) % 9}
    for row in range(1, 5)
    for column in range(1, 4)
]
WEIGHTED = {"shape": "4x4", "objective": {"maximize": TERMS}}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


@pytest.fixture(scope="module")
def best():
    return pavage.solve(WEIGHTED, backend="pysat").objective


@needs("clasp")
@pytest.mark.parametrize("name", ["board.wcnf", "board.opb"])
def test_only_the_last_model_counts(tmp_path, name, best):
    pavage.export(WEIGHTED, tmp_path / name)
    printed = subprocess.run(["clasp", "--quiet=0", tmp_path / name], capture_output=True).stdout
    assert printed.count(b"c Answer") > 1
    (answer := tmp_path / "answer.txt").write_bytes(printed)
    assert pavage.decode(WEIGHTED, answer).objective == best
    answer.write_bytes(printed[: printed.rindex(b"\nv ") + 4])  # killed while it printed
    assert pavage.decode(WEIGHTED, answer).objective < best


@pytest.mark.parametrize(
    "text",
    [
        "v 1 -2 -3\nv -1 2 3\ns UNKNOWN",
        "o 5\nv x1\no 4\nv x2\nv x3\ns SATISFIABLE",
        "o 5\nv 100\no 4\nv 011\ns OPTIMUM FOUND",
        "SAT\n-1 2\n3 0",
    ],
)
def test_other_ways_to_print_models(text):
    verdict, values = read_answer(text, 3)
    assert (verdict, values.tolist()) == ("solved", [False, True, True])


@pytest.mark.parametrize("style", [0, 1])
def test_highs_files(tmp_path, style, best):
    import highspy

    def decoded(keys, seconds):
        pavage.export(keys, program := tmp_path / "board.lp")
        highspy.Highs.resetGlobalScheduler(True)
        highs = highspy.Highs()
        for option in (("output_flag", False), ("threads", 1), ("time_limit", seconds)):
            highs.setOptionValue(*option)
        highs.readModel(str(program))
        highs.run()
        highs.writeSolution(str(answer := tmp_path / "board.sol"), style)
        return pavage.decode(keys, answer)

    assert decoded({"shape": "12x12", "fault_free": True}, 0.0).status == "unknown"
    assert decoded({"shape": "3x3"}, 30.0).status == "impossible"
    assert decoded(WEIGHTED, 30.0).objective == best


def test_a_point_that_is_no_solution_does_not_mean_that_there_is_none():
    text = "Model status\nTime limit reached\n\n# Primal solution values\nInfeasible\nx1 0.5\n"
    assert read_answer(text, 1) == ("unknown", None)


@needs("glpsol")
def test_glpk_under_a_time_limit(best):
    result = pavage.solve(WEIGHTED, backend="pulp:glpk", time_limit=20.5, threads=2)
    assert (result.status, result.objective) == ("optimal", best)


def test_highs_through_pulp_when_the_threads_change():
    backend = find_backend("pulp:highs")
    for threads in (1, 2, 1):
        problem = pavage.Problem(pavage.Spec(WEIGHTED))
        assert backend.solve(problem, pavage.Run(threads=threads)).status == "optimal"


def test_cbc_with_a_space_in_the_temporary_folder(tmp_path, monkeypatch, best):
    (folder := tmp_path / "my files").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    assert pavage.solve(WEIGHTED, backend="pulp").objective == best


def test_glucose_takes_several_options():
    def tiles(**options):
        options = {key.replace("_", "-"): value for key, value in options.items()}
        return pavage.solve({"shape": "8x8"}, backend="pysat:glucose42", options=options).tiles

    assert tiles(rnd_seed=1, rnd_freq="0.9") != tiles(rnd_seed=1)
    assert tiles(rnd_seed=1, rnd_freq="0.9") != tiles(rnd_seed=2, rnd_freq="0.9")
    for wrong, words in (({"rnd_freq": 2}, "from 0 to 1"), ({"rnd_frq": 1}, "`rnd-freq`")):
        with pytest.raises(pavage.BadInput, match=words):
            tiles(**wrong)
