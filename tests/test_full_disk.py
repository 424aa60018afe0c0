"""A disk that fills up is a limit like time and memory, and never a failed check."""

import os
import resource
import subprocess

import pytest

from conftest import PAVAGE, program


@pytest.mark.parametrize("backend", ["auto", "pysat:glucose4", "cmd:cadical {cnf} {proof}"])
def test_a_full_disk_during_a_clause_proof_is_reported_as_that(backend, tmp_path):
    if backend.startswith("cmd"):
        program("cadical")
    spec, room = tmp_path / "corners.yaml", 40_000  # bytes: enough for the formula, not the proof
    spec.write_text("{shape: 10x10, holes: a1 j10}")
    done = subprocess.run(
        [*PAVAGE, "prove", spec, "--certificate", "drat", "--backend", backend],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 3 and "\nunknown" in done.stdout, done.stderr
    assert "disk for temporary files is full" in done.stdout and "TMPDIR" in done.stdout
