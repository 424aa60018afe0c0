"""An outside solver finds its caller's folder and environment, as they are at the call."""

import json
import os
import resource
import shutil
import subprocess
import sys
import threading

import pytest

import pavage
from conftest import PAVAGE
from pavage.processes import call
from pavage.scheduling.limits import borrowed_worker, close_workers

# It notes what it was given, and rightly calls the board impossible.
SOLVER = f"""#!{sys.executable} -IS
import json, os, resource, sys
seen = dict(
    program=os.path.abspath(sys.argv[0]),
    variables=dict(os.environ),
    umask=os.umask(0),
    files=resource.getrlimit(resource.RLIMIT_NOFILE)[0],
)
with open(sys.argv[0] + ".json", "w") as file:
    json.dump(seen, file)
print("s UNSATISFIABLE")
sys.exit(20)
"""
BOARD = {"shape": "4x4", "holes": ["a1", "d4"]}


def solver_in(folder):
    folder.mkdir(exist_ok=True)
    (folder / "solver").write_text(SOLVER)
    (folder / "solver").chmod(0o755)
    return folder


def seen_in(folder):
    return json.loads((folder / "solver.json").read_text())


def solve(program):
    assert pavage.solve(BOARD, f"cmd:{program}").status == "impossible"


def kept_worker():
    with borrowed_worker() as worker:
        return call(worker, os.getpid)


@pytest.fixture(params=["forked if possible", "spawned"])
def workers(request):
    """A caller with a second thread cannot fork."""
    close_workers()
    done = threading.Event()
    if request.param == "spawned":
        threading.Thread(target=done.wait).start()
    yield
    done.set()


def test_the_folder_is_the_callers(tmp_path, monkeypatch, workers):
    for folder in (tmp_path / "old", tmp_path / "new", tmp_path / "new"):
        shutil.rmtree(folder, ignore_errors=True)
        monkeypatch.chdir(solver_in(folder))
        solve("./solver")
        assert seen_in(folder)["program"] == str(folder / "solver")


def test_a_caller_whose_folder_has_gone_can_still_solve(tmp_path, monkeypatch):
    monkeypatch.chdir(solver_in(tmp_path / "gone"))
    shutil.rmtree(tmp_path / "gone")
    assert pavage.solve(BOARD).status == "impossible"


def test_the_variables_are_the_callers(tmp_path, monkeypatch, workers):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("LC_CTYPE", "C.UTF-8")  # or the solver's own Python may set it
    monkeypatch.setenv("LICENCE", "old")
    path, worker = os.environ["PATH"], kept_worker()
    for folder in (solver_in(tmp_path / "old"), solver_in(tmp_path / "new")):
        monkeypatch.setenv("PATH", f"{folder}:{path}")
        monkeypatch.setenv("TMPDIR", str(folder))
        solve("solver")
        seen = seen_in(folder)["variables"]
        # Readline sets these two behind Python's back.
        assert seen.items() ^ os.environ.items() <= {(n, seen.get(n)) for n in ("LINES", "COLUMNS")}
        monkeypatch.delenv("LICENCE", raising=False)
    assert kept_worker() == worker


def test_the_umask_and_resource_limits_are_the_callers(tmp_path):
    program = solver_in(tmp_path) / "solver"
    umask, files = os.umask(0o022), resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        solve(program)
        os.umask(0o027)
        solve(program)
        assert seen_in(tmp_path)["umask"] == 0o027
        resource.setrlimit(resource.RLIMIT_NOFILE, (files[0] - 1, files[1]))
        solve(program)
        assert seen_in(tmp_path)["files"] == files[0] - 1
    finally:
        os.umask(umask)
        resource.setrlimit(resource.RLIMIT_NOFILE, files)


@pytest.mark.parametrize("command", [["solve"], ["batch", "--out", "out"]])
@pytest.mark.parametrize("chosen", [{}, {"OPENBLAS_NUM_THREADS": "3", "PYTHONPATH": "mine"}])
def test_the_command_adds_no_variables(tmp_path, command, chosen):
    (solver_in(tmp_path) / "board.yaml").write_text(json.dumps(BOARD))
    given = {"PATH": os.environ["PATH"], "LC_CTYPE": "C.UTF-8"} | chosen
    words = [*PAVAGE, *command, "board.yaml", "--backend", "cmd:./solver"]
    subprocess.run(words, cwd=tmp_path, env=given, capture_output=True)
    assert seen_in(tmp_path)["variables"] == given
