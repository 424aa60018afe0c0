"""What outside solvers print or save, read back as values of the Model's variables."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput

Verdict = Literal["solved", "impossible", "unknown"]

_FLAGS = re.IGNORECASE | re.MULTILINE
_NO = re.compile(
    r"^\s*(s\s+|(solution |model )?status:?\s+)?(unsat(isfiable)?|(integer )?infeasible)\b", _FLAGS
)
_YES = re.compile(r"^\s*(s\s+)?(sat(isfiable)?|optim(um|al))\b", _FLAGS)
_GAVE_UP = re.compile(r"^\s*([sc]\s+)?(unknown|indet|stopped on .*no integer solution)", _FLAGS)
_LITERALS = re.compile(r"^[ \t]*(?:v[ \t]+)?((?:[-~]?x?\d+[ \t]*)+)$", re.MULTILINE)
# CBC writes `index name value cost`; HiGHS, SCIP and Gurobi write `name value`.
_NAMED = re.compile(r"^[ \t*]*(?:\d+[ \t]+)?x(\d+)[ \t]+(-?[\d.]+(?:e[+-]?\d+)?)(?:\s|$)", _FLAGS)


def read_answer(text: str, size: int) -> tuple[Verdict, Bools | None]:
    """`size` is the number of the Model's variables; helpers above it are ignored."""
    if _NO.search(text):
        return "impossible", None
    if _GAVE_UP.search(text):
        return "unknown", None
    if named := _NAMED.findall(text.partition("# Dual solution")[0]):
        true = [int(number) for number, value in named if float(value) > 0.5]
    else:
        words = " ".join(_LITERALS.findall(text)).split()
        if not words and not _YES.search(text):
            raise BadInput(
                "no answer found; expected a SAT solver's `s` and `v` lines, or an ILP solution"
            )
        if len(words) == 1 and len(words[0]) >= max(size, 2) and set(words[0]) <= set("01"):
            true = [number for number, bit in enumerate(words[0], 1) if bit == "1"]  # MaxSAT
        else:
            true = [
                int(word.lstrip("x")) for word in words if word[0] not in "-~" and len(word) < 20
            ]
    values = np.zeros(size, bool)
    values[[number - 1 for number in true if 1 <= number <= size]] = True
    return "solved", values
