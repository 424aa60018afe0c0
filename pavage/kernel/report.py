"""The verdict on a file or a folder of results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .claims import Claim, Findings, Reader, Verdict, findings_of
from .copies import false_copies_in_study
from .errors import Unreadable
from .fields import LABELS, fields_of
from .folders import Folder
from .propositions import Proposition, proposition_of
from .saved import parsed, with_proof_file

_WORST_LAST: tuple[Verdict, ...] = ("checked", "unverified", "failed")
_DAMAGED = Claim("result", "unverified", "this line is damaged; run the batch again")
_KEPT = 200  # results that did not pass and are reported by name
_REPORTS = ("report.html", "results.csv")  # what a study makes of its results
_OF_A_BUNDLE = ("results.json", "results")  # other results, which a study's folder does not have
_OF_ONE_QUESTION = ("split", "classify")  # commands whose folder has one result, and no jobs
STATED = 50  # results whose propositions are kept, unless all are asked for


@dataclass
class Verification:
    """True just when every result makes a claim, every claim is checked, and no job is missing."""

    full: bool = False  # whether every proposition is kept, at its whole length
    propositions: list[tuple[str, Proposition]] = field(default_factory=list)  # by `file:line`
    unstated: int = 0  # results whose propositions are left out
    unvouched: set[str] = field(default_factory=set)  # fields and files that may state a result
    labels: set[str] = field(default_factory=set)  # those that state none, and were not checked
    results: Counter[Verdict] = field(default_factory=Counter)
    tally: Counter[tuple[str, Verdict]] = field(default_factory=Counter)  # by claim
    details: list[tuple[str, list[Claim]]] = field(default_factory=list)  # by `file:line`
    notes: list[str] = field(default_factory=list)  # what the verdict also rests on
    missing: int = 0  # jobs of an unfinished study
    refused: int = 0  # runs that an entrant did not take, and that are left out

    @property
    def status(self) -> Verdict:
        verdicts = {*self.results, *(verdict for _, verdict in self.tally)}
        if self.missing or not self.results:
            verdicts.add("unverified")
        return max(verdicts, key=_WORST_LAST.index)

    @property
    def ok(self) -> bool:
        return self.status == "checked"

    def __bool__(self) -> bool:
        return self.ok

    @property
    def claims(self) -> dict[str, Verdict]:
        """Each kind of claim, with its worst verdict."""
        return dict(sorted(self.tally, key=lambda claim: _WORST_LAST.index(claim[1])))

    def statement(self) -> list[str]:
        """The propositions, as they are printed."""
        several = self.results.total() > 1
        return [line for at, said in self.propositions for line in said.lines(at * several)]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def add_objection(self, where: str, claim: Claim) -> None:
        """Adds a claim that is about no single result."""
        self.details.append((where, [claim]))
        self.tally[claim.name, claim.verdict] += 1

    def add(self, where: str, findings: Findings) -> None:
        fields, claims, unvouched = findings
        if any(claim.verdict == "checked" for claim in claims):
            if self.full:
                self.propositions.append((where, proposition_of(findings)))
            elif len(self.propositions) < STATED:
                self.propositions.append((where, proposition_of(findings).shortened()))
            else:
                self.unstated += 1
        self.unvouched.update(unvouched)
        self.labels.update(fields.keys() & LABELS, {"name"}.intersection(fields.get("spec", ())))
        verdicts: list[Verdict] = [claim.verdict for claim in claims] or ["unverified"]
        verdict = max(verdicts, key=_WORST_LAST.index)
        if not self.results or (verdict != "checked" and self.results[verdict] < _KEPT):
            self.details.append((where, claims))
        self.results[verdict] += 1
        self.tally.update((claim.name, claim.verdict) for claim in claims)
        for claim in claims:
            if claim.theorem:
                self.note(f"This rests on a theorem in the code, not a witness: {claim.theorem}.")

    def to_dict(self) -> dict[str, Any]:
        details = [
            {"result": where, "claim": name, "verdict": verdict, "detail": detail}
            for where, claims in self.details
            for name, verdict, detail, _ in claims
            if verdict != "checked" or self.results.total() == 1
        ]
        return {
            "status": self.status,
            "claims": self.claims,
            "propositions": [{"result": at, **said._asdict()} for at, said in self.propositions],
            "unstated": self.unstated,
            "unvouched": sorted(self.unvouched),
            "labels": sorted(self.labels),
            "results": dict(self.results),
            "missing": self.missing,
            "refused": self.refused,
            "details": details,
            "notes": self.notes,
        }


def results_in(name: str, text: str) -> Iterator[tuple[str, Any]]:
    """One result, however it is laid out, or one on each line; each with where it is."""
    lines = text.rstrip().split("\n")
    several = len(filled := [line for line in lines if line.strip()]) > 1
    several = several and filled[0].rstrip().endswith("}")
    for number, line in enumerate(lines, 1) if several else [(0, text)]:
        try:
            if line.strip() or not several:
                yield f"{name}:{number}" if several else name, parsed(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or deep")
            at = f"{name}:{number or getattr(error, 'lineno', 1)}"
            raise Unreadable(f"{at}: not a JSON result ({cause}); save one with -o") from None


def verify_text(
    name: str, text: str, folder: Path, read: Reader = findings_of, full: bool = False
) -> Verification:
    """The files of any large proofs are in `folder`."""
    verification = Verification(full)
    for where, saved in results_in(name, text):
        try:
            verification.add(where, read(with_proof_file(saved, folder)))
        except Unreadable as error:
            raise Unreadable(f"{where}: {error}") from None
    return verification


def verify_folder(path: Path, read: Reader = findings_of, full: bool = False) -> Verification:
    """Its results.jsonl may be larger than memory."""
    verification, file = Verification(full), path / "results.jsonl"
    verification.labels.update(name for name in _REPORTS if (path / name).exists())
    verification.unvouched.update(name for name in _OF_A_BUNDLE if (path / name).exists())
    verification.unvouched.update(copy.name for copy in false_copies_in_study(path))
    try:
        folder = Folder(path) if (path / "study.json").exists() else None
        if folder and folder.study.get("command") in _OF_ONE_QUESTION:
            from .cubes import findings_of_split

            for where, saved in results_in(str(file), file.read_text("utf-8", "replace")):
                verification.add(where, findings_of_split(path, folder.study, saved, read))
            return verification
    except Unreadable as error:
        raise Unreadable(f"{path}: {error}") from None
    damaged = 0
    with open(file, encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                saved = with_proof_file(parsed(line), path)
            except (ValueError, RecursionError):
                verification.add(f"{file}:{number}", Findings({}, [_DAMAGED], []))
                damaged += 1
            else:
                _add_job(verification, f"{file}:{number}", saved, folder, read)
    if folder is None:
        objections = [Claim("study", "unverified", "there is no study.json to say what it is")]
    else:
        objections = list(folder.last_objections())
        verification.missing = max(folder.missing - damaged, 0)
    for claim in objections:
        verification.add_objection(str(path), claim)
    return verification


def _add_job(
    into: Verification, where: str, saved: Any, folder: Folder | None, read: Reader
) -> None:
    try:
        objection = folder and folder.objection(fields_of(saved))
        findings = read(saved)
        findings.claims[:0] = [objection] if objection else []
    except Unreadable as error:
        findings = Findings({}, [Claim("result", "failed", str(error))], [])
    is_refusal = not findings.claims and saved["status"] == "unsupported"
    if is_refusal and folder and folder.may_refuse(saved):
        into.refused += 1
        into.unvouched.update(findings.unvouched)
    else:
        into.add(where, findings)
