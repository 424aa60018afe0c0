"""`sequence`."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from pavage.api.inputs import SpecLike, one_family
from pavage.api.integers import large_integer, read_modulus
from pavage.errors import BadInput, Interrupted, under
from pavage.questions import sequence as job
from pavage.results import Result
from pavage.saving.drafts import is_stream, write_file
from pavage.saving.kinds import Kind, check_destination
from pavage.scheduling.limits import limited, read_run
from pavage.spec.families import Family
from pavage.spec.files import PathLike
from pavage.spec.sequences import first_board
from pavage.spec.values import integer

DEFAULT_TERMS = 20
MAX_TERMS = 20_000  # their digits grow with the square of this, to some hundred megabytes
MAX_EXACT_AT = 1_000_000  # such a term has about a million digits
OEIS_DIGITS = 1_000  # in the longest term of a b-file


def _is_bfile(offset: int, path: Path) -> bool:
    """A file with comments, or from an offset that is neither 0 nor this one, is the user's own."""
    with open(path, "rb") as file:
        first = offset if file.peek().startswith(b"%d " % offset) else 0
        return all(re.fullmatch(rb"%d \d+\n" % n, line) for n, line in enumerate(file, first))


def check_bfile_path(
    path: PathLike, offset: int, force: bool, inputs: Iterable[PathLike] = ()
) -> None:
    what = f"a b-file just as `sequence` wrote it with the offset {offset}"
    kind = Kind(what, partial(_is_bfile, offset))
    check_destination(path, kind, force, inputs)


def _loss(old_lines: list[bytes], new_lines: list[bytes]) -> str | None:
    """Why a b-file should not be replaced. One that does not start at 0 may be the OEIS's own."""
    old, new = (
        dict(line.partition(b" ")[::2] for line in lines) for lines in (old_lines, new_lines)
    )
    if any(old[n] != new[n] for n in old.keys() & new.keys()):
        return None if b"0" in old else "this file has other terms; --force would replace them"
    if max(map(int, old), default=0) > max(map(int, new)):
        return "this file already has these terms and more; --force would shorten it"
    return None


def write_bfile(result: Result, path: PathLike, force: bool) -> None:
    """A line `n a(n)` for each term."""
    if not result.terms:
        return
    lines = [f"{n} {term}\n".encode() for n, term in enumerate(result.terms, result.offset or 0)]
    is_guarded = not force and Path(path).is_file() and not is_stream(Path(path))
    if is_guarded and (cause := _loss(Path(path).read_bytes().splitlines(keepends=True), lines)):
        raise BadInput(cause, where=str(path))
    write_file(path, b"".join(lines))


def bfile_warning(result: Result) -> str | None:
    """If the OEIS would find some term too long."""
    for place, term in enumerate(result.terms or ()):
        if len(term) > OEIS_DIGITS:
            advice = f"; for the OEIS, write the b-file with --terms {place} --force" * (place > 0)
            return (
                f"a({(result.offset or 0) + place}) has {len(term):,} digits, and the OEIS takes "
                f"about {OEIS_DIGITS:,} at most{advice}"
            )
    return None


def read_strip(spec: SpecLike, offset: int | str | None) -> tuple[Family, int]:
    """The family, and the n of the first term that is wanted."""
    family = one_family(spec)
    job.refuse_unless_a_strip(family)
    with under("offset"):
        return family, first_board(family) if offset is None else integer(offset, 0, MAX_TERMS - 1)


def _start_at(offset: int, result: Result) -> None:
    """Leaves out the terms before a(offset). The others keep their n."""
    if result.terms is not None and len(result.terms) <= offset:
        result.status, result.terms, result.offset = "unknown", None, None
        result.at = result.count = result.modulo = None
    elif result.terms:
        result.terms, result.offset = result.terms[offset:], offset


def _read_at(at: int | str | None, modulus: int | None) -> int | None:
    if at is None:
        if modulus:
            raise BadInput("--modulo is for one far term; add --at N")
        return None
    with under("at"):
        n = large_integer(at, 0)
        if n > MAX_EXACT_AT and not modulus:
            raise BadInput(f"beyond {MAX_EXACT_AT:,} a term is too long to write; add --modulo M")
    return n


def sequence(
    spec: SpecLike,
    terms: int | str = DEFAULT_TERMS,
    *,
    offset: int | str | None = None,
    at: int | str | None = None,
    modulo: int | str | None = None,
    bfile: PathLike | None = None,
    force: bool = False,
    time_limit: float | str | None = None,
    memory_limit: float | str | None = None,
) -> Result:
    """The counts of a spec with one free side, and their proved generating function.

    The result has `terms` from n = `offset`, `numerator` and `denominator`, and with `at` that one
    term as `count`. By default they start at the first n that gives a board.
    If the function does not fit the limits, the status is `partial` and there are only terms.
    """
    family, first = read_strip(spec, offset)
    with under("terms"):
        number = first + integer(terms, 1, MAX_TERMS - first)
    modulus = read_modulus(modulo)
    work = partial(job.sequence, terms=number, at=_read_at(at, modulus), modulo=modulus)
    run = read_run(time_limit=time_limit, memory_limit=memory_limit)
    if bfile:
        check_bfile_path(bfile, first, force)
    try:
        result = limited(work, family, run)
    except Interrupted as interrupted:
        assert isinstance(interrupted.result, Result)
        _start_at(first, interrupted.result)
        raise
    _start_at(first, result)
    if bfile:
        write_bfile(result, bfile, force)
    return result
