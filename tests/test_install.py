"""Installed outside the checkout, and run through the Makefile."""

import os
import shutil
import subprocess
import sys
import time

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
    referee = "import pavage; pavage.bundle(pavage.prove('fault-free-6x6'), 'referee', lean=True)"
    run(sys.executable, "-c", referee, **settings)
    assert (tmp_path / "referee" / "lean" / "Tilings" / "Puzzle.lean").is_file()


@pytest.mark.parametrize(
    ("target", "answer"), [("solve", '"solved"'), ("prove", '"solved"'), ("count", '"11"')]
)
def test_make_takes_any_file_name(tmp_path, target, answer):
    (spec := tmp_path / "it's a $(board); `true`.yaml").write_text("shape: 3x4")
    assert answer in run(
        "make", "-o", ".venv/.run", target, f"SPEC={spec}", "ARGS=--json", cwd=ROOT
    )


def test_make_gives_each_address_and_game_id_a_folder(tmp_path):
    long_id = "200x1:" + "_".join("1" * 200)  # longer than a file's name may be
    for spec in (
        "https://puzz.link/p?shikaku/3/2/2g4i",
        "https://puzz.link/p?lits/2/5/000",
        long_id,
    ):
        settings = [f"SPEC={spec}", f"OUT={tmp_path}/export", "FORMAT=puzzlink"]
        run("make", "-o", ".venv/.run", "export", *settings, cwd=ROOT)
    assert len(list(tmp_path.glob("*/puzzles.txt"))) == 3


def make_set_up(folder, python):
    """Runs the Makefile's set-up in an empty folder, as far as the installing of packages."""
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    words = ["make", ".venv/.run", f"PYTHON={python}", "PIP=true"]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True)


def old_python(path):
    """This Python, claiming to be 3.9."""
    (site := path.with_name("old-site")).mkdir(parents=True)
    (site / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 6)")
    path.write_text(f'#!/bin/sh\nPYTHONPATH="{site}" exec "{sys.executable}" "$@"\n')
    path.chmod(0o755)
    return path


def test_an_old_python_is_refused_before_anything_is_made(tmp_path):
    done = make_set_up(tmp_path, old_python(tmp_path / "python3"))
    assert done.returncode == 2 and "needs Python 3.11 or newer" in done.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["old Python", "no pip", "Python has gone"])
def test_a_broken_venv_is_made_afresh(tmp_path, fault):
    python = tmp_path / ".venv" / "bin" / "python"
    if fault == "old Python":
        old_python(python)
    elif fault == "no pip":
        run(sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv")
    else:
        python.parent.mkdir(parents=True)
        python.symlink_to(tmp_path / "gone")
        (stamp := tmp_path / ".venv" / ".run").touch()
        os.utime(stamp, (time.time() + 60,) * 2)  # the set-up had been finished
    done = make_set_up(tmp_path, sys.executable)
    assert done.returncode == 0, done.stderr
    run(python, "-c", "import sys, pip; assert sys.version_info >= (3, 11)")
