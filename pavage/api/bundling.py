"""`bundle`."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pavage.api.verifying import Subject, Text, in_saved_form, source_of, verified
from pavage.bundling.check import text_of
from pavage.bundling.contents import ARGUMENTS, CHECK, legend, page
from pavage.bundling.reading import KERNEL, kernel_files
from pavage.errors import BadInput, CheckFailed
from pavage.kernel.bundles import (
    LEAN,
    LEGEND,
    clause_proofs_of,
    has_lean_project,
    is_bundle,
    results_of,
    verify_path,
)
from pavage.kernel.copies import copies_of, formula_of_result, has_clause_proof
from pavage.kernel.errors import Unreadable
from pavage.kernel.fields import NOT_RUN, fields_of
from pavage.kernel.report import Verification, results_in
from pavage.kernel.saved import parsed, with_proof_file
from pavage.processes import call
from pavage.results.checking import keep_compiling_off_the_clock
from pavage.results.proof_files import SUFFIX, content_of, file_of
from pavage.runner.folder import NOTES, UNFINISHED
from pavage.saving.drafts import write_file, writing
from pavage.scheduling.limits import borrowed_worker
from pavage.spec.files import PathLike

_ENTRIES = ("results", "results.json", "cnf", "kernel", "README.md", "check.py")
_LINES = "results.jsonl"
# Of a study's folder: its lock, a search's notes, and what `cnf` holds in any case.
_LEFT_OUT = (".*", NOTES, UNFINISHED, "*.cnf", "*.drat")


def _check_folder(out: Path, source: Text | Path, lean: bool, force: bool) -> None:
    where = str(out)
    if out.exists() and not out.is_dir():
        raise BadInput("this is a file; name a folder", where=where)
    if isinstance(source, Path) and out.resolve().is_relative_to(source.resolve()):
        raise BadInput("this is inside the folder to be bundled; name another", where=where)
    if out.exists() and any(out.iterdir()) and not (is_bundle(out) or force):
        cause = "this folder holds other files; name an empty one, or add to it with --force"
        raise BadInput(cause, where=where)
    if lean and (out / LEAN).exists() and not has_lean_project(out):
        raise BadInput("this is not a bundle's Lean project; move it away", where=str(out / LEAN))


def _refuse_false(verification: Verification) -> None:
    for where, claims in verification.details:
        for claim in claims:
            if claim.verdict == "failed" or claim.name == "theorem":
                raise CheckFailed(f"{where}: its {claim.name} is wrong: {claim.detail}")


def _copy_lrat(saved: Any, source: Text, folder: Path, name: str) -> None:
    """Copies a result's proof into the bundle under this name, by which the result then goes."""
    certificate = with_proof_file(saved, source.folder)["certificate"]
    if file_of(certificate) or isinstance(certificate.get("proof"), str):
        (folder / "cnf").mkdir(exist_ok=True)
        with suppress(ValueError):  # the check will report a damaged proof
            write_file(folder / name, content_of(certificate))
    if "file" in certificate:
        saved["certificate"]["file"] = name


def _drop_theorem(saved: Any, where: str, folder: Path) -> None:
    """check.py cannot read a saved `theorem`, and states it in its own words. So check it here."""
    if "theorem" in saved:
        _refuse_false(verified(Text(where, json.dumps(saved), folder)))
        del saved["theorem"]


def _copy_study(source: Path, copy: Path) -> None:
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns(_LINES, *_LEFT_OUT))
    with open(source / _LINES, "rb") as lines, open(copy / _LINES, "wb") as copied:
        for number, line in enumerate(lines, 1):
            with suppress(ValueError, RecursionError):  # the check will report a damaged line
                if b'"theorem"' in line and isinstance(saved := parsed(line.decode()), dict):
                    _drop_theorem(saved, f"{source / _LINES}:{number}", source)
                    line = f"{json.dumps(saved)}\n".encode()
            copied.write(line)


def _for_the_kernel(source: Text, folder: Path) -> Iterator[str]:
    """Each result, in the form in which the kernel alone can vouch for it."""
    for number, (where, saved) in enumerate(results_in(source.name, source.text), 1):
        try:
            if fields_of(saved)["status"] not in NOT_RUN:
                saved["spec"] = in_saved_form(saved["spec"])
        except Unreadable as error:
            raise Unreadable(f"{where}: {error}") from None
        _drop_theorem(saved, where, source.folder)
        if has_clause_proof(saved) and saved["certificate"]["kind"] == "lrat":
            _copy_lrat(saved, source, folder, f"cnf/{number}{SUFFIX}")
        yield json.dumps(saved) + "\n"


def _kinds_in(results: Path) -> set[str]:
    """Of certificates."""
    with open(results / _LINES if results.is_dir() else results, "rb") as lines:
        found = {kind.decode() for line in lines for kind in re.findall(rb'"kind": "(\w+)"', line)}
    return found.intersection(ARGUMENTS)


def _copy(folder: Path, source: Text | Path) -> None:
    if isinstance(source, Text):
        write_file(folder / "results.json", _for_the_kernel(source, folder))
    else:
        _copy_study(source, folder / "results")


def _fill(folder: Path, source: Text | Path, lean: bool) -> Verification:
    if isinstance(source, Path) and is_bundle(source):
        source = source_of(results_of(source))
    keep_compiling_off_the_clock()
    try:
        _copy(folder, source)
        results = results_of(folder)
        if lean:
            from pavage.bundling.lean.project import Project

            project = Project(results, source.name if isinstance(source, Text) else source)
        with chdir(folder):  # the check is by the kernel alone, and names files as check.py will
            verification = verify_path(results_of(Path()))
    except Unreadable as error:
        raise BadInput(str(error)) from None
    _refuse_false(verification)
    about_lean = project.write(folder / LEAN, verification) if lean else ""
    for number, saved in clause_proofs_of(results):
        (folder / "cnf").mkdir(exist_ok=True)
        formula = formula_of_result(saved)
        files = copies_of(saved, formula) | {LEGEND: legend(saved["spec"], formula)}
        for suffix, text in files.items():
            write_file(folder / "cnf" / f"{number}{suffix}", text)
    for file in kernel_files():
        (folder / "kernel" / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(KERNEL / file, folder / "kernel" / file)
    shutil.copyfile(CHECK, folder / "check.py")
    readme = page(results.name, text_of(verification), _kinds_in(results), about_lean)
    write_file(folder / "README.md", [readme])
    return verification


def bundle(
    subject: Subject, out: PathLike, *, lean: bool = False, force: bool = False
) -> Verification:
    """Writes a folder for a referee: the results, the kernel, and `check.py` to run it.

    Returns what `check.py` will say, and raises CheckFailed if a claim is false. It replaces an
    earlier bundle, and writes among other files only with `force`. With `lean`, it adds a Lean
    project that proves the same claims, or raises Unsupported if they cannot all be stated there.
    """
    if os.fspath(out) in ("", "-"):
        raise BadInput("name a folder for the bundle, as in -o referee")
    source, folder = source_of(subject), Path(out).absolute()
    if isinstance(source, Path) and not (is_bundle(source) or (source / _LINES).is_file()):
        raise BadInput("this is no study's folder: it has no results.jsonl", where=str(source))
    with writing(out):
        _check_folder(Path(out), source, lean, force)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # It is put together elsewhere, so that a failure leaves an earlier bundle whole.
        beside = folder if folder.exists() else folder.parent
        with TemporaryDirectory(prefix=".bundle", dir=beside) as draft:
            new, old = Path(draft, "new"), Path(draft, "old")
            new.mkdir()
            old.mkdir()
            with borrowed_worker() as worker:  # so that Ctrl-C stops a long clause proof too
                verification = call(worker, _fill, new, source, lean)
            was_bundle = (folder / "kernel" / "report.py").is_file()
            folder.mkdir(exist_ok=True)
            for name in (*_ENTRIES, LEAN) if lean or has_lean_project(folder) else _ENTRIES:
                if (folder / name).exists() and (was_bundle or (new / name).exists()):
                    (folder / name).rename(old / name)
                if (new / name).exists():
                    (new / name).rename(folder / name)
    return verification
