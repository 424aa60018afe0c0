"""`decode`: the files that outside solvers write."""

from __future__ import annotations

import os
import shutil
from tempfile import TemporaryFile

from pavage.api.inputs import SpecLike, one_spec
from pavage.backends.base import Answer, Backend, Run
from pavage.encoders.at_most import read_encoding
from pavage.errors import BadInput, disk_full
from pavage.geometry import Board
from pavage.results.checking import Certificate, plain_formula
from pavage.results.result import Result
from pavage.spec.files import PathLike, read_text


def _proof_certificate(board: Board, path: PathLike) -> Certificate:
    from pavage.backends.certifiers.clause_certificates import clause_certificate
    from pavage.encoders.drat_files import read_drat

    try:
        # It is read more than once, and may come from a pipe.
        with open(path, "rb") as file, TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            return clause_certificate(plain_formula(board), lambda: read_drat(copy))
    except OSError as error:
        cause = disk_full(error) or f"cannot be read: {error.strerror}"
        raise BadInput(cause, where=os.fspath(path)) from None


def decode(
    spec: SpecLike, path: PathLike, encoding: str | None = None, proof: PathLike | None = None
) -> Result:
    """Reads an outside solver's answer from the file `path`, and returns it as a checked Result.

    Give the `spec` and the `encoding` that you gave to `export`. "Unsatisfiable" gets a certificate
    only if `proof` names the solver's proof, in text or binary DRAT.
    """
    from pavage.backends.search import Search
    from pavage.encoders.answers import read_answer

    search = Search(one_spec(spec), Run("outside", read_encoding(encoding or "plain")), quiet=True)
    if proof is not None and search.run.encoding != "plain":
        raise BadInput("a proof must refer to the plain encoding; export without --encoding")
    source, outside = read_text(path), Backend()
    outside.name, outside.takes_rows = "the outside solver", True
    with source._replace(text="").locating():
        verdict, values = read_answer(source.text, search.problem.model.size)
    search.tighten(search.problem.model.bound)
    search.take(Answer(verdict, values=values), outside)
    search.impossible = verdict == "impossible"
    if search.impossible and proof is not None:
        search.certify(_proof_certificate(search.board, proof), outside, "outside")
    result = search.result()
    result.backend, result.seconds = "outside", None
    return result
