"""Certificates: short proofs that a spec has no solution, or none better than a given one.

Each kind has a module with `check(board, certificate, best)`. It trusts nothing in the
certificate, raises CheckFailed unless the argument holds, and returns the argument in words.
`best` is the objective value to be proved optimal, or None to prove that there is no solution.
"""

from __future__ import annotations

from importlib import import_module
from typing import Any

from pavage.errors import BadInput, CheckFailed, require
from pavage.geometry import Board

Certificate = dict[str, Any]

KINDS = ("parity", "colouring", "hall", "tutte", "crossings", "counting", "drat")


def check_certificate(board: Board, certificate: Certificate, best: int | None = None) -> str:
    kind = certificate.get("kind")
    require(kind in KINDS, f"unknown kind of certificate {kind!r}")
    try:
        return str(import_module(f"{__name__}.{kind}").check(board, certificate, best))
    except BadInput as error:
        if error.where:  # the spec's fault, not the certificate's
            raise
        raise CheckFailed(f"the {kind} certificate does not fit this board: {error}") from None
