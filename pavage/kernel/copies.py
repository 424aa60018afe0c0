"""The files that hand a clause proof to an outside checker. The kernel writes and compares them."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .errors import CheckFailed, Unreadable, Unverified
from .rules import read_problem
from .saved import parsed
from .solution import check, read_booleans, read_solution

if TYPE_CHECKING:
    from .certificates.drat import Formula

CLAUSE_PROOFS = ("drat", "lrat")
SUFFIXES = (".cnf", ".drat", ".lrat.gz")

_NOT_A_PROOF = (CheckFailed, Unreadable, Unverified, LookupError, TypeError, ValueError)


def has_clause_proof(saved: Any) -> bool:
    certificate = saved.get("certificate") if isinstance(saved, dict) else None
    return isinstance(certificate, dict) and certificate.get("kind") in CLAUSE_PROOFS


def formula_of_result(saved: dict[str, Any]) -> Formula:
    """The clauses that a result's certificate has to refute."""
    from .certificates import value_to_beat
    from .certificates.drat import formula_of

    problem, solution, value = read_problem(saved["spec"]), None, None
    if saved.get("tiles") is not None:
        solution = read_solution(problem, saved["tiles"], saved.get("numbers"))
        booleans = read_booleans(problem.booleans, saved.get("booleans"))
        value = check(problem, *solution, booleans=booleans).objective
    return formula_of(problem, saved["certificate"], value_to_beat(problem, saved, solution, value))


def copies_of(saved: dict[str, Any], formula: Formula | None = None) -> dict[str, Iterable[str]]:
    """By suffix: the formula of any clause proof, which may be at hand, and a proof in DRAT."""
    if not has_clause_proof(saved):
        return {}
    certificate = saved["certificate"]
    proof = {".drat": [certificate["proof"]]} if certificate["kind"] == "drat" else {}
    if "cnf" in certificate:  # which the check of the certificate compares with the kernel's own
        return {".cnf": [certificate["cnf"]], **proof}
    return {".cnf": (formula or formula_of_result(saved)).cnf.dimacs(), **proof}


def is_copy(file: Path, suffix: str, saved: dict[str, Any]) -> bool:
    """Whether a file holds just what its suffix says of this result's proof."""
    with suppress(OSError, *_NOT_A_PROOF):
        certificate = saved["certificate"]
        if suffix != ".lrat.gz":
            return file.read_bytes() == "".join(copies_of(saved)[suffix]).encode()
        if "file" in certificate:
            return file.samefile(certificate["file"])
        return file.read_bytes() == b64decode(certificate["proof"])
    return False


def clause_proofs_in(folder: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each result of a study that has a clause proof, with the number of its line."""
    with open(folder / "results.jsonl", encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            with suppress(ValueError, RecursionError):  # the check reports a damaged line
                if '"certificate"' in line and has_clause_proof(saved := parsed(line)):
                    yield number, saved


def false_copies_in_study(folder: Path) -> set[Path]:
    """The formulas and DRAT proofs under `proofs/` that are not those of the job in their name."""
    doubtful = {file for file in (folder / "proofs").glob("*") if file.suffix in (".cnf", ".drat")}
    for _, saved in clause_proofs_in(folder) if doubtful else ():
        own = {folder / "proofs" / f"{saved.get('job')}{suffix}" for suffix in SUFFIXES} & doubtful
        doubtful -= {file for file in own if is_copy(file, file.suffix, saved)}
    return doubtful
