"""`pavage verdict`, which takes no file's word for its answer."""

from __future__ import annotations

from typing import Any, NamedTuple

from pavage.api.saved import result_text_at
from pavage.errors import BadInput, CheckFailed
from pavage.kernel.errors import Unreadable, Unverified
from pavage.kernel.families.theorem import Prover
from pavage.results import Result
from pavage.results.parts import Verdict
from pavage.results.reading import parse_json
from pavage.results.verdicts import OneBoard, Verdicts
from pavage.spec.families import Family
from pavage.spec.files import PathLike


class CheckedVerdict(NamedTuple):
    family: Family
    board: OneBoard
    status: Verdict
    reason: str


def checked_verdict(path: PathLike, shape: Any, holes: Any) -> CheckedVerdict:
    """The kernel checks the one certificate that the answer rests on, and no other."""
    source = result_text_at(path)
    try:
        verdicts = Verdicts(Result.from_dict(parse_json(source.text, source), source.name))
    except BadInput as error:
        error.where = error.where or source.name
        raise
    family, board = verdicts.family, verdicts.board(shape, holes)
    if (at := verdicts.deciding(board)) is None:
        return CheckedVerdict(family, board, "unknown", "The theorem leaves this board open.")
    where = f"It lies in family {at + 1:,} of {len(verdicts.saved):,}"
    try:
        saved, prover = verdicts.narrowest(at, board), Prover(dict(family))
        prover.check(prover.boards.family(saved), saved["status"], saved.get("certificate"))
    except (CheckFailed, Unreadable) as failure:
        raise CheckFailed(f"{source.name}: its family {at + 1:,} is wrong: {failure}") from None
    except (Unverified, RecursionError, OverflowError) as lack:
        reason = f"{where}, whose certificate cannot be checked: {lack}."
        return CheckedVerdict(family, board, "unknown", reason)
    reason = f"{where}. The certificate for it has just been checked."
    return CheckedVerdict(family, board, saved["status"], reason)
