"""A clause proof with hints, in LRAT, which is read from its gzip file a little at a time.

A step is `number literals 0 hints 0`. With its literals false, each hinted clause in turn must have
only false literals but for one that is new, and so becomes true; the last has only false ones.
Such steps follow from the clauses before them, so deletions need not be heeded.
"""

from __future__ import annotations

import gzip
import zlib
from base64 import b64decode
from io import BytesIO
from os import PathLike
from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from ..drat import integers_in
from ..errors import CheckFailed, Unverified, require
from ..problem import Problem
from ..saved import Bools, Ints
from .drat import Excluded, formula_of, in_words

_BYTES_AT_ONCE = 2**16  # so that the arrays stay in the processor's cache


class Lrat(TypedDict):
    """A proof of the CNF that version `encoding` makes of the spec, in LRAT and gzip.

    It is in the `file` of this name beside the result, or else here, as `proof` in base 64.
    """

    kind: Literal["lrat"]
    encoding: int
    file: NotRequired[str]
    proof: NotRequired[str]
    excluded: NotRequired[list[Excluded]]


def _runs(starts: Ints, lengths: Ints) -> Ints:
    """`starts[i]` and the numbers after it, `lengths[i]` in all, for each i in turn."""
    shifts: Ints = starts - lengths.cumsum() + lengths
    return np.arange(lengths.sum()) + shifts.repeat(lengths)


class _Clauses:
    """Clause c, from 1, is `literals[ends[c - 1]:ends[c]]`, as `2 * variable + negative`."""

    def __init__(self) -> None:
        self.count, self.literals, self.ends = 0, np.zeros(0, np.int32), np.zeros(1, np.intp)

    def add(self, literals: Ints, lengths: Ints) -> None:
        require((literals > -(2**30)).all() and (literals < 2**30).all(), "a variable is huge")
        used = self.ends[self.count]
        for array, at, new in (
            (self.literals, used, 2 * np.abs(literals) + (literals < 0)),
            (self.ends, self.count + 1, used + lengths.cumsum()),
        ):
            if at + len(new) > len(array):
                array.resize((at + len(new)) * 9 // 8, refcheck=False)
            array[at : at + len(new)] = new
        self.count += len(lengths)

    def _made_true(self, used: Ints, step: Ints, is_own: Bools) -> Ints:
        """For each clause used, how many of its variables are new to its step.

        A variable's first literal in a step is taken as true, and all its later ones must be false.
        To bring those together, each literal becomes one number: step, variable, use, and sign.
        """
        lengths = self.ends[used] - self.ends[used - 1]
        literals = self.literals[_runs(self.ends[used - 1], lengths)] ^ is_own.repeat(lengths)
        variable_shift = len(used).bit_length() + 1
        step_shift = variable_shift + int(literals.max(initial=0)).bit_length()
        require(int(step[-1] + 1) << step_shift < 2**63, "a step of the proof is too long")
        keys = (step.astype(np.int64) << step_shift) | (np.arange(len(used), dtype=np.int64) << 1)
        keys = keys.repeat(lengths)
        keys = np.sort(keys | ((literals >> 1).astype(np.int64) << variable_shift) | (literals & 1))
        changes = keys[1:] ^ keys[:-1]
        require((changes > 1).all(), "a clause has a variable twice")
        is_first = np.append(True, changes >= 1 << variable_shift)[: len(keys)]
        is_false = (changes & 1) == is_first[:-1]  # the sign changes just after the first
        require((is_first[1:] | is_false).all(), "a hint has a literal that is true already")
        first_uses = (keys[is_first] % (1 << variable_shift)) >> 1
        return np.bincount(first_uses.astype(np.intp, copy=False), minlength=len(used))

    def derive(self, numbers: Ints) -> bool:
        """Checks and adds some steps. Returns whether one of them is the empty clause."""
        zeros = np.flatnonzero(numbers == 0)
        require(len(zeros) % 2 == 0 and numbers[-1] == 0, "the proof is not in LRAT format")
        middle, end = zeros[::2], zeros[1::2]
        start, own = np.append(0, end[:-1] + 1), self.count + 1 + np.arange(len(end))
        require((numbers[start] == own).all(), "the proof's steps are not numbered in order")
        self.add(numbers[_runs(start + 1, middle - start - 1)], middle - start - 1)
        require((end > middle + 1).all(), "a step has no hints")
        numbers[middle], uses = own, end - middle  # a step uses its own clause, and then its hints
        used, step = numbers[_runs(middle, uses)], np.arange(len(end)).repeat(uses)
        is_own = np.diff(step, prepend=-1) > 0
        require((is_own | ((used > 0) & (used < own[step]))).all(), "a hint is no earlier clause")
        made_true = self._made_true(used, step, is_own)
        require((is_own | (made_true <= 1)).all(), "a hint has two literals that are not false")
        require(not made_true[uses.cumsum() - 1].any(), "a step's last hint is not false")
        return bool((middle == start + 1).any())


def _opened(certificate: Lrat) -> Any:
    if "file" not in certificate:
        require("proof" in certificate, "the certificate has no proof")
        return gzip.open(BytesIO(b64decode(certificate["proof"], validate=True)))
    require("proof" not in certificate, "the certificate has both a `file` and a `proof`")
    if not isinstance(file := certificate["file"], PathLike):  # see `saved.with_proof_file`
        raise Unverified(f"the proof's file {file!r} is not beside the result")
    return gzip.open(file)


def check(problem: Problem, certificate: Lrat, best: int | None) -> str:
    cnf, clauses, refuted = formula_of(problem, certificate, best).cnf, _Clauses(), False
    for table in cnf.tables:
        clauses.add(table.ravel(), np.full(len(table), table.shape[1]))
    try:
        with _opened(certificate) as file:
            while text := file.read(_BYTES_AT_ONCE) + file.readline():
                steps = b" ".join(line for line in text.split(b"\n") if b"d" not in line).strip()
                if steps:
                    refuted |= clauses.derive(integers_in(steps))
    except (gzip.BadGzipFile, EOFError, ValueError, zlib.error):
        raise CheckFailed("the proof is damaged, or is not LRAT in gzip") from None
    require(refuted, "the proof ends before it reaches a contradiction")
    return in_words(clauses.count - len(cnf), len(cnf), certificate, best)
