"""A solver's DRAT as a certificate: a small one as its text, and a large one as LRAT in a file."""

from __future__ import annotations

import gzip
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Any

from pavage.arrays import Ints
from pavage.encoders.drat_files import BYTES_AT_ONCE, as_text, text_lines
from pavage.errors import CheckFailed
from pavage.kernel.certificates.drat import Drat, Formula
from pavage.kernel.certificates.lrat import Lrat
from pavage.kernel.cnf import Cnf
from pavage.kernel.copies import formula_of_result
from pavage.kernel.errors import Unreadable, Unverified
from pavage.kernel.schema import conform
from pavage.results.checking import drat_certificate
from pavage.results.proof_files import ProofFile

Reader = Callable[[], Iterator[Ints]]  # each call reads the proof from its start

# About a megabyte of text. Checking more without hints takes seconds, and minutes without Numba.
_LARGE_NUMBERS, _LARGE_TEXT = 250_000, 1_000_000
_QUICK, _NONE = 1, 0  # levels of gzip. Its default takes five times as long, to save a seventh


def _lrat(cnf: Cnf, read: Reader, compression: int) -> Lrat | None:
    from pavage.backends.certifiers.hints.lrat import write_lrat

    file = ProofFile()
    with open(file, "wb") as raw, gzip.GzipFile("", "wb", compression, raw, mtime=0) as packed:
        if not write_lrat(cnf, read(), packed.write):
            return None
    return Lrat(kind="lrat", encoding=cnf.version, file=file)


def clause_certificate(formula: Formula, read: Reader, kind: str | None = None) -> Drat | Lrat:
    """Hints are not found for RAT steps, so a proof that needs those stays in DRAT."""
    is_large = any(count > _LARGE_NUMBERS for count in accumulate(map(len, read())))
    if (is_large or kind == "lrat") and (hinted := _lrat(formula.cnf, read, _QUICK)):
        return hinted
    return drat_certificate(formula, "".join(map(as_text, read())))


def _parts(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + BYTES_AT_ONCE) + 1 or len(text)
        yield text[start:end]
        start = end


def with_hints(saved: dict[str, Any]) -> dict[str, Any]:
    """A saved result, with a large DRAT proof turned into LRAT, which the kernel checks far sooner.

    If anything is amiss, the result stays as it is and the kernel says what. It also stays
    if the disk has no room for the hints.
    """
    certificate = saved["certificate"]
    if not isinstance(proof := certificate.get("proof"), str) or len(proof) <= _LARGE_TEXT:
        return saved
    with suppress(CheckFailed, Unreadable, Unverified, OSError):
        kept = {key: certificate[key] for key in ("unique", "excluded") if key in certificate}
        conform({key: certificate[key] for key in certificate.keys() - {"unique"}}, Drat, "proof")
        cnf = formula_of_result(saved).cnf
        has_its_formula = "cnf" not in certificate or certificate["cnf"] == "".join(cnf.dimacs())
        if has_its_formula and (hinted := _lrat(cnf, lambda: text_lines(_parts(proof)), _NONE)):
            return saved | {"certificate": {**hinted, **kept}}
    return saved
