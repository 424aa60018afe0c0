"""Installed outside the checkout, and run through the Makefile."""

import os
import shutil
import subprocess
import sys

import pytest

from conftest import ROOT


def run(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("way", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_an_installed_copy_solves_a_bundled_example(tmp_path, way):
    source, site = tmp_path / "source", tmp_path / "site"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "out")
    shutil.copytree(ROOT, source, symlinks=True, ignore=ignored)
    if way == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", source)  # by way of an sdist
        (package,) = (source / "dist").glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in (["init"], ["add", "."], [*identity, "commit", "-m", "test"]):
            run("git", *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        package,
    )
    shutil.rmtree(source)
    assert {path.name for path in site.iterdir() if "-" not in path.name} == {"bin", "pavage"}
    settings = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = "from pavage.spec.files import examples; print(examples()['soma-cube'])"
    assert run(sys.executable, "-c", where, **settings).startswith(str(site))
    assert "solved" in run(site / "bin" / "pavage", "solve", "mobius-fault-free", **settings)


@pytest.mark.parametrize(
    ("target", "answer"), [("solve", '"solved"'), ("prove", '"solved"'), ("count", '"11"')]
)
def test_make_takes_any_file_name(tmp_path, target, answer):
    (spec := tmp_path / "it's a $(board); `true`.yaml").write_text("shape: 3x4")
    assert answer in run(
        "make", "-o", ".venv/.run", target, f"SPEC={spec}", "ARGS=--json", cwd=ROOT
    )
