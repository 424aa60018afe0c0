"""Compiling is announced, counts against no limit, is kept, and needs no writable folder."""

import os
import subprocess
import sys

import pytest

SLOW_TO_COMPILE = """
import time
import numba.extending
from pavage.jit import Loop
from pavage.processes import Worker, attend, call, clock

def answer():
    raise NotImplementedError

@numba.extending.overload(answer)
def typing_takes_a_second():
    time.sleep(1)
    return lambda: 42

def loop():
    return answer()

loop.__module__ = "pavage.example"

def job():
    began = clock()
    return Loop(loop).compiled(), clock() - began < 0.9

def race():
    lane = Worker()
    lane.start(job)
    while not lane.compiling:
        list(attend([lane]))
    lane.close()
    return "closed"

numba.njit(lambda: 0)()  # Numba's own start-up does count
"""


@pytest.fixture
def python(tmp_path):
    def run(code, **environment):
        (tmp_path / "program.py").write_text(SLOW_TO_COMPILE + code)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | environment
        done = subprocess.run(
            [sys.executable, tmp_path / "program.py"],
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip(), done.stderr

    return run


def test_compiling_is_announced_and_off_the_clock_even_with_nowhere_to_save(python, tmp_path):
    (in_the_way := tmp_path / "__pycache__").touch()
    said, notes = python(
        "print(call(Worker(), job, seconds=0.9))",
        **dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(in_the_way)),
    )
    assert said == "(42, True)" and notes.count("Compiling") == 1
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_lane_that_loses_the_race_keeps_what_it_was_compiling(python, tmp_path):
    assert python("print(call(Worker(), race, seconds=0.9))")[0] == "closed"
    assert list((tmp_path / "cache").rglob("*loop*.nbc"))
