"""Runs a page of the manual from top to bottom, as a reader would in an empty folder.

A `yaml` block is a spec, and is saved if its first line is `# NAME.yaml`. A `python` block is a
program. In a `console` block each line after `$ ` is a command, and the other lines must appear in
its output, where `...` stands for anything. An `sh` block has commands and no output.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pavage
from conftest import ROOT, program

# Set-up, the test suite itself, the benchmarks, the site and servers cannot run inside a test.
NOT_RUN = (
    *("pip ", "make test", "make bench", "make setup", "make docs"),
    *("dask ", "make open", "pavage open"),
)
OUTSIDE_PROGRAMS = ("cadical", "cbc", "clasp", "glpsol", "minisat+", "pdflatex")
EXIT_STATUS = re.compile(r"#.*exit status (\d+)")  # as a comment on a command that gives no answer
SECONDS = re.compile(r"\d+(\.\d+)? s\b")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def _run(command, folder):
    for name in OUTSIDE_PROGRAMS:
        if re.search(rf"(^|[ :=']){re.escape(name)} ", command):
            program(name)
    command = re.sub(
        r"^make ",
        f"make -s -C '{ROOT}' -o .venv/.run -o .venv/.compiled OUT='{folder}/out' ",
        command,
    )
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=120,
    )
    said = done.stdout + done.stderr
    expected = EXIT_STATUS.search(command)
    allowed = [int(expected[1])] if expected else [0]
    if command.startswith(OUTSIDE_PROGRAMS):  # SAT solvers answer by their exit status
        allowed += [10, 20, 30]
    assert done.returncode in allowed and "Traceback" not in said, f"{command}\n{said}"
    return said


def _comparable(text):
    return re.sub(r"[ \t]+", " ", SECONDS.sub("TIME", text))


def _console(text, folder):
    said = ""
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("$ "):
            said = None if line[2:].startswith(NOT_RUN) else _comparable(_run(line[2:], folder))
        elif said is not None:
            shown = ".*".join(re.escape(part.strip()) for part in _comparable(line).split("..."))
            assert re.search(shown, said), f"{line!r} is not in:\n{said}"


def _sh(text, folder):
    lines = text.replace("\\\n", " ").splitlines()
    _console("\n".join(f"$ {line}" for line in lines if line.strip()), folder)


def _yaml(text, folder):
    named = re.match(r"# (?:\S*/)?(\S+\.yaml)", text)
    path = folder / (named[1] if named else "example.yaml")
    path.write_text(text)
    pavage.load(path)


def _python(text, folder):
    (folder / "example.py").write_text(text)
    _run("python example.py", folder)


RUNNERS = {"console": _console, "sh": _sh, "yaml": _yaml, "python": _python}
NOT_EXAMPLES = ("text", "lean", "json", "latex", "bibtex")


def run_page(page, folder):
    (folder / "records").symlink_to(ROOT / "records")
    for language, text in BLOCK.findall(page.read_text()):
        assert language in (*RUNNERS, *NOT_EXAMPLES), f"a block needs its language:\n{text}"
        if language in RUNNERS:
            RUNNERS[language](text, folder)
