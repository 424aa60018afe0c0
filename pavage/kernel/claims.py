"""Which claims a saved result makes. Each is checked from the spec alone."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from .count_review import CountReview
from .errors import CheckFailed, Unverified
from .fields import (
    CLAIMED,
    FIELDS,
    NOT_RUN,
    SENTENCES,
    SOLVED,
    THEOREMS,
    conform_spec,
    fields_of,
    is_boardless,
)
from .reasons import is_among
from .recount import WORK
from .rules import read_problem

if TYPE_CHECKING:
    from .cubes import Cubes
    from .families.sequence import Sequence
    from .families.theorem import Theorem
    from .plane.review import PlaneReview
    from .review import Review

_OF_ONE_BOARD = {"by", "map_of", "unique_among", "cells", "laid"}
_OF_A_SEQUENCE = {"offset", "terms", "numerator", "denominator", "at"}
_OF_THE_PLANE = {"periods", "patches", "heesch", "reached"}
_OF_A_SECOND_SOLUTION = {"other_tiles", "other_numbers", "other_booleans"}
_OF_A_LAID_COUNT = {"count", "modulo", "objective", "certificate"}
_WITH_A_COUNT = ("count", "total", "group_order", "fixed", "placements", "distribution", "map")

Verdict = Literal["checked", "failed", "unverified"]


class Claim(NamedTuple):
    name: str
    verdict: Verdict
    detail: str
    theorem: str = ""  # in the kernel's code, on which it rests in place of a witness


class Findings(NamedTuple):
    """What came of checking one result."""

    fields: dict[str, Any]  # as they were checked
    claims: list[Claim]
    unvouched: list[str]  # the fields whose words may state a result, and were not confirmed


Reader = Callable[[Any], Findings]  # such as `findings_of`

NO_ANSWER = Claim("answer", "unverified", "it has neither a tiling nor a proof that there is none")


def judged(review: Review | Theorem | Sequence | Cubes | PlaneReview, name: str) -> Claim:
    test: Callable[[], str] = getattr(review, name)
    try:
        return Claim(name, "checked", test(), review.theorems.get(name, ""))
    except CheckFailed as failure:
        return Claim(name, "failed", str(failure))
    except Unverified as lack:
        return Claim(name, "unverified", str(lack))
    except (MemoryError, OverflowError, RecursionError):
        return Claim(name, "unverified", "it is too large, or too deeply nested, to check here")


def _misplaced(names: set[str], whole: str) -> list[Claim]:
    return [Claim(name, "failed", f"this is no part of {whole}") for name in sorted(names)]


def _theorem_claims(fields: dict[str, Any], said: set[str]) -> list[Claim]:
    from .families.theorem import Theorem  # most results are about one board

    review = Theorem(fields)
    claims = [judged(review, name) for name in ("families", "completeness")]
    misplaced = said - {"families"} | fields.keys() & _OF_ONE_BOARD
    return claims + _misplaced(misplaced, "a theorem")


def _sequence_claims(fields: dict[str, Any], said: set[str], work: float) -> list[Claim]:
    from .families.sequence import Sequence

    made = {
        "function": fields["status"] != "partial" or said & {"numerator", "denominator"},
        "terms": True,
        "far_term": said & {"at", "count", "modulo"},
    }
    review, misplaced = Sequence(fields, work), said - _OF_A_SEQUENCE - {"count", "modulo"}
    misplaced |= fields.keys() & _OF_ONE_BOARD
    misplaced |= {"status"} if fields["status"] not in ("solved", "partial") else set()
    claims = [judged(review, name) for name in made if made[name]]
    return claims + _misplaced(misplaced, "a sequence")


def _plane_claims(fields: dict[str, Any], said: set[str]) -> list[Claim]:
    from .plane.review import EVIDENCE, PlaneReview

    review, status = PlaneReview(fields), fields["status"]
    if status not in EVIDENCE:
        return _misplaced({"status"}, "a result about the plane")
    if misplaced := said - EVIDENCE[status] | fields.keys() & _OF_ONE_BOARD:
        return _misplaced(misplaced, f"a result about the plane that is {status}")
    return [judged(review, name) for name in review.claims] + [NO_ANSWER] * (status == "unknown")


def _board_claims(fields: dict[str, Any], said: set[str], work: float) -> list[Claim]:
    if misplaced := said & _OF_THE_PLANE:
        return _misplaced(misplaced, "a result about a board")
    status = fields["status"]
    made = {
        "tiling": said & {"tiles", "numbers", "booleans", "frequencies"}
        or (status in SOLVED and "count" not in said),
        "impossibility": status == "impossible",
        "objective": "objective" in said,
        "optimality": status == "optimal",
        "bound": "bound" in said and status != "optimal",
        "uniqueness": said & {"unique", *_OF_A_SECOND_SOLUTION},
        **{name: name in said for name in _WITH_A_COUNT},
    }
    is_alone = made["uniqueness"] and "other_tiles" not in said
    proves_unique = is_alone and fields.get("certificate", {}).get("unique")
    if "certificate" in said and not (made["impossibility"] or made["optimality"] or proves_unique):
        return [Claim("certificate", "failed", f"a result that is {status} has nothing to prove")]
    if not re.fullmatch("[1-9][0-9]*", fields.get("modulo", "1")):
        return [Claim("modulo", "failed", "it is not a positive whole number")]
    if fields.get("turns_only") and not fields.get("up_to_symmetry"):
        return [Claim("turns_only", "failed", "the result is not `up_to_symmetry`")]
    if fields.get("laid") and (misplaced := said - _OF_A_LAID_COUNT):
        return _misplaced(misplaced, "a count of numbered tilings")
    problem = read_problem(fields["spec"])
    review = CountReview(problem, fields, work)
    claims = [judged(review, name) for name in made if made[name]]
    if fields.get("cells", problem.area) != problem.area:
        claims.append(Claim("cells", "failed", f"the board has {problem.area:,}"))
    return claims


def _has_a_free_side(spec: dict[str, Any]) -> bool:
    if isinstance(holes := spec.get("holes"), dict) and "anywhere" in holes:
        return True
    return isinstance(shape := spec.get("shape"), str) and bool(re.search("[a-wyz]", shape))


def _is_words(value: Any) -> bool:
    return isinstance(value, str) and bool(re.search(r"[^\W\d]", value))


def findings_of(saved: Any, work: float = WORK) -> Findings:
    """Raises Unreadable for what is not a result, or has a spec that is not as Pavage saves it."""
    fields = fields_of(saved)
    status, said = fields["status"], fields.keys() & CLAIMED.keys()
    if status in NOT_RUN:  # its spec may be the trouble, so it is not read
        answer = Claim("status", "failed", f"it is `{status}`, but holds an answer")
        own_words = [name for name in fields if name not in FIELDS or name in ("theorem", "steps")]
        return Findings(fields, [answer] if said else [], own_words)
    conform_spec(fields["spec"])
    if is_boardless(fields["spec"]):
        claims = _plane_claims(fields, said)
    elif said & _OF_A_SEQUENCE:
        claims = _sequence_claims(fields, said, work)
    elif status in THEOREMS or "families" in said:
        claims = _theorem_claims(fields, said)
    elif status == "unknown" and not said and _has_a_free_side(fields["spec"]):
        claims = []  # a theorem or a sequence that a limit cut short
    else:
        claims = _board_claims(fields, said, work)

    unvouched = [name for name in SENTENCES if name in fields]
    found = [claim.detail for claim in claims if claim.verdict == "checked"]
    if "reason" in fields and is_among(fields["reason"], found):
        unvouched.remove("reason")
    for name in (name for name in fields if name not in FIELDS):
        if _is_words(fields[name]):
            unvouched.append(name)
        else:
            claims.append(Claim(name, "unverified", "the kernel cannot check this field"))
    return Findings(fields, claims, unvouched)


def claims_of(saved: Any, work: float = WORK) -> list[Claim]:
    return findings_of(saved, work).claims
