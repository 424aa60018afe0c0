"""What outside solvers print or save, read back as values of the Model's variables."""

from __future__ import annotations

import re
from typing import Literal

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput

Verdict = Literal["solved", "impossible", "unknown"]

_FLAGS = re.IGNORECASE | re.MULTILINE
_STATUS = r"^[ \t]*(s\s+|(solution |model )?status:?\s+)?"
_NO = re.compile(_STATUS + r"(unsat(isfiable)?|(integer |primal )?infeasible)\b", _FLAGS)
_YES = re.compile(r"^\s*(s\s+)?(sat(isfiable)?|optim(um|al))\b", _FLAGS)
_GAVE_UP = re.compile(
    _STATUS + r"((c\s+)?(unknown|indet|timelimit)|\w+ limit reached|(user )?interrupt|o -?\d+$)",
    _FLAGS,
)
# CBC and HiGHS may stop with values that are no solution. HiGHS calls those "Infeasible".
_NO_POINT = re.compile(
    r"^(stopped on .*no integer solution|# primal solution values\s+(none|infeasible))", _FLAGS
)
_HIGHS_STATUS = re.compile(r"^model status:?\s+.*", _FLAGS)
_LITERALS = re.compile(r"[ \t]*(?:v[ \t]+)?((?:[-~]?x?\d++[ \t]*)+)-?x?")
_NEW_MODEL = re.compile(r"o -?\d+|c Answer:")
_NUMBER = r"(-?[\d.]+(?:e[+-]?\d+)?)"
# CBC writes `index name value cost`; HiGHS, SCIP and Gurobi write `name value`.
_NAMED = re.compile(rf"^[ \t*]*(?:\d+[ \t]+)?x(\d+)[ \t]+{_NUMBER}(?:\s|$)", _FLAGS)
# HiGHS's table has `index lower upper value type name`.
_TABLED = re.compile(rf"^ *\d+ +0 +1 +{_NUMBER} +Integer +x(\d+)$", _FLAGS)
# GLPK's report, from `-o`, has `index name * value`, and its raw file, from `-w`, `j index value`.
_GLPK_STATUS = re.compile(
    r"^(?:c )?Status: +(?:INTEGER )?(OPTIMAL|NON-OPTIMAL|EMPTY|UNDEFINED)$", re.M
)
_GLPK_COLUMN = re.compile(rf"^(?: *\d+ x(?=\d+ +\*)|j )(\d+) +\*? *{_NUMBER}", re.M)
_OPTIMAL = re.compile(
    _STATUS + r"(optimum found|optimal)\b|^(c )?Status: +INTEGER OPTIMAL|^c? *Result - Optimal",
    _FLAGS,
)
# Gurobi gives its verdict only in its log, and its values only in its file.
_GUROBI_NO = re.compile(r"^(Model is infeasible|Infeasible (or unbounded )?model)", re.M)
_GUROBI_CUTOFF = re.compile(r"^(Set parameter )?Cutoff |^Model objective exceeds cutoff", re.M)
_GUROBI_NONE = re.compile(r"^Solution count 0$|^Solve interrupted", re.M)
_GUROBI_OPTIMUM = re.compile(r"^Optimal solution found", re.M)
_GUROBI_BOUNDS = re.compile(rf"^Best objective {_NUMBER}, best bound {_NUMBER}", re.M)
_LIMIT = re.compile(r"^\w+ limit reached", re.M)
_VERDICT_LINE = re.compile(
    r"^(?:s [A-Z ]+|Optimal solution found.*|\w+ limit reached|Best objective .*)\n", re.M
)
_COST = re.compile(r"^o +(-?\d+) *$", re.M)
_LONGEST_LITERAL = 19  # characters; a longer word numbers no variable


def read_answer(text: str, size: int) -> tuple[Verdict, Bools | None]:
    """`size` is the number of the Model's variables; helpers above it are ignored."""
    if (glpk := _GLPK_STATUS.search(text)) and glpk[1] in ("EMPTY", "UNDEFINED"):
        return "impossible" if glpk[1] == "EMPTY" else "unknown", None
    if _GUROBI_NO.search(text):  # under a cutoff, that only means that nothing is good enough
        return "unknown" if _GUROBI_CUTOFF.search(text) else "impossible", None
    status = _HIGHS_STATUS.search(text)
    if _NO.search(status[0] if status else text):
        return "impossible", None
    if _NO_POINT.search(text):
        return "unknown", None
    true = _named_true(text)
    if true is None and _GUROBI_OPTIMUM.search(text):
        raise BadInput("Gurobi's log has no values; give the .sol file that `ResultFile` names")
    if true is None:
        true = _last_model(text, size)
    if true is None and not _YES.search(text):
        if status or _GAVE_UP.search(text) or _GUROBI_NONE.search(text):
            return "unknown", None
        raise BadInput(
            "no answer found; expected a SAT solver's `s` and `v` lines, or an ILP solution"
        )
    values = np.zeros(size, bool)
    values[[number - 1 for number in true or () if 1 <= number <= size]] = True
    return "solved", values


def claims_optimum(text: str) -> bool:
    bounds = _GUROBI_BOUNDS.search(text)  # it says "optimal" within any gap that it was allowed
    has_gap = bounds and abs(float(bounds[1]) - float(bounds[2])) > 0.5
    return bool(_OPTIMAL.search(text)) and not has_gap


def tells_of_limit(text: str) -> bool:
    """Whether a MIP solver says that it stopped at a limit of its own."""
    return bool(_LIMIT.search(text))


def whole_answer(printed: str, saved: str) -> str:
    """What a program saved, with any verdict that it only printed; or else what it printed."""
    return "".join(_VERDICT_LINE.findall(printed)) + saved if saved else printed


def announced_costs(text: str) -> list[int]:
    """From the `o` lines by which MaxSAT and pseudo-Boolean solvers report each gain."""
    return list(map(int, _COST.findall(text)))


def _named_true(text: str) -> list[int] | None:
    """The variables that are 1 in an ILP solver's file, if this is one."""
    named = _GLPK_COLUMN.findall(text) if _GLPK_STATUS.search(text) else []
    named = named or _NAMED.findall(text.partition("# Dual solution")[0])
    named = named or [(number, value) for value, number in _TABLED.findall(text)]
    return [int(number) for number, value in named if float(value) > 0.5] if named else None


def _last_model(text: str, size: int) -> list[int] | None:
    """The true variables of the last whole model. Anytime solvers print one for each gain."""
    models = _models(text, size)
    if len(models) > 1 and _is_cut_short(*models[-2:]):
        models.pop()
    if not models:
        return None
    return [number for number, is_true in models[-1].items() if is_true]


def _is_cut_short(before: dict[int, bool], last: dict[int, bool]) -> bool:
    """Whether a solver that lists every variable was stopped while it printed."""
    return len(last) < len(before) and not all(before.values())


def _models(text: str, size: int) -> list[dict[int, bool]]:
    """A model ends at a 0, at the next one's heading or cost, or where a variable comes again."""
    models: list[dict[int, bool]] = []
    ended = True
    for line in text.splitlines():
        if not (literals := _LITERALS.fullmatch(line)):
            ended = ended or bool(_NEW_MODEL.match(line))
            continue
        words = literals[1].split()
        values = _values(words, size)
        if ended or not models[-1].keys().isdisjoint(values):
            models.append({})
        models[-1] |= values
        ended = words[-1] == "0"
    return models


def _values(words: list[str], size: int) -> dict[int, bool]:
    """One line of a model: literals, or a MaxSAT solver's string of bits."""
    if len(words) == 1 and len(words[0]) >= max(size, 2) and set(words[0]) <= set("01"):
        return {number: bit == "1" for number, bit in enumerate(words[0], 1)}
    numbers = ((word.lstrip("-~x"), word[0] not in "-~") for word in words if word != "0")
    return {
        int(digits): is_true
        for digits, is_true in numbers
        if digits.isdecimal() and len(digits) <= _LONGEST_LITERAL
    }
