"""`save_result` and `load_result`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from pavage.api.pictures import PICTURES
from pavage.errors import BadInput, require
from pavage.results.reading import parse_json
from pavage.results.result import MAX_RESULT_BYTES, Result
from pavage.saving.kinds import RESULTS, check_destination
from pavage.saving.results import write_result
from pavage.spec.files import PathLike, read_text
from pavage.spec.source import Source

_RECOUNT_WORK = 10_000_000  # a fraction of a second: `verify` is the place for longer recounts


def check_result_path(path: PathLike, force: bool, inputs: Iterable[PathLike] = ()) -> None:
    if Path(path).suffix.lower() in PICTURES:
        raise BadInput("-o saves JSON; for a picture use --picture", where=os.fspath(path))
    check_destination(path, RESULTS, force, inputs)


def save_result(result: Result, path: PathLike, *, force: bool = False) -> list[Path]:
    """Saves a result, and any clause proof beside it for outside checkers. Returns those files.

    Without `force`, raises BadInput rather than replace a file that is no result, or replace
    better work with a run that did not finish.
    """
    check_destination(path, RESULTS, force)
    kept, proof_files = write_result(result, path, force)
    if kept:
        raise BadInput(str(kept), where=os.fspath(path))
    return proof_files


def read_result(source: Source) -> Result:
    from pavage.kernel.claims import claims_of
    from pavage.kernel.saved import with_proof_file

    saved = with_proof_file(parse_json(source.text, source), Path(source.name).parent)
    result = Result.from_dict(saved, source.name)
    for name, verdict, detail, _ in claims_of(saved | {"spec": dict(result.spec)}, _RECOUNT_WORK):
        require(verdict != "failed", f"{source.name}: its {name} is wrong: {detail}")
    return result


def result_text_at(path: PathLike) -> Source:
    """A file, standard input, or the one result of a folder from `--out`."""
    if not os.path.isdir(path):
        return read_text(path, MAX_RESULT_BYTES)
    from pavage.runner.folder import RESULTS as LINES
    from pavage.runner.folder import Folder

    record = (folder := Folder(path)).record()
    if not record or record["study"].get("jobs") != 1:
        raise folder.refusal("this folder does not hold just one result; name a file")
    return read_text(folder / LINES, MAX_RESULT_BYTES)


def load_result(path: PathLike) -> Result:
    """A saved result, or that of a folder from `--out`. Raises CheckFailed if a claim is false."""
    return read_result(result_text_at(path))
