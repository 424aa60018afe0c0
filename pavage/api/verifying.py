"""`verify`. Every claim that it passes, the kernel has checked."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from pavage.errors import BadInput, under
from pavage.kernel.bundles import is_bundle, verify_bundle
from pavage.kernel.claims import Claim, Findings, findings_of
from pavage.kernel.copies import SUFFIXES, is_copy
from pavage.kernel.errors import Unreadable
from pavage.kernel.fields import NOT_RUN, fields_of
from pavage.kernel.report import Verification, results_in, verify_folder, verify_text
from pavage.kernel.saved import with_proof_file
from pavage.processes import call
from pavage.results import Result
from pavage.results.checking import keep_compiling_off_the_clock
from pavage.results.proof_files import file_of
from pavage.results.result import MAX_RESULT_BYTES
from pavage.scheduling.limits import borrowed_worker
from pavage.spec import Spec
from pavage.spec.files import PathLike, read_text
from pavage.spec.source import Source

Subject = Result | Mapping[str, Any] | PathLike

_RESPELT = "A spec was not in its saved form, so Pavage's own reader first put it into that form."
_OTHER_THEOREM = "these are not the words for what the families prove; run `classify` again"


class Text(NamedTuple):
    """Of one result, or of one on each line."""

    name: str
    text: str
    folder: Path  # that holds the files of their proofs


def in_saved_form(keys: dict[str, Any]) -> dict[str, Any]:
    try:
        with under("spec"):
            spec = Spec(keys, Source(is_result=True))
    except BadInput as error:
        raise Unreadable(str(error)) from None
    if not isinstance(spec, Spec):
        raise Unreadable("spec: a result holds one problem, not a sweep")
    return dict(spec)


def _compare_theorem(findings: Findings) -> None:
    """The kernel cannot read the sentence, so it is compared with the families' wording."""
    from pavage.questions.classify.saved_wording import is_stated_by, may_mislead

    fields, claims, unvouched = findings
    if "families" in fields and any(claim.verdict != "checked" for claim in claims):
        return
    if not ("families" in fields and is_stated_by(result := Result.from_dict(fields))):
        claims.append(Claim("theorem", "unverified", _OTHER_THEOREM))
    elif not may_mislead(result):
        unvouched.remove("theorem")


class _Reader:
    """Hands the kernel each spec as the ordinary reader saves it, in case it was edited by hand."""

    def __init__(self) -> None:
        self.respelt = False

    def __call__(self, saved: Any) -> Findings:
        fields = fields_of(saved)
        if fields["status"] in NOT_RUN:
            return findings_of(fields)
        spec = in_saved_form(fields["spec"])
        self.respelt |= spec not in (fields["spec"], {"topology": "plane", **fields["spec"]})
        fields["spec"] = spec
        if fields.get("certificate", {}).get("kind") == "drat":
            from pavage.backends.certifiers.clause_certificates import with_hints

            fields = with_hints(fields)
        findings = findings_of(fields)
        if "theorem" in findings.unvouched:
            _compare_theorem(findings)
        return findings


def _false_copies_beside(source: Text) -> list[str]:
    """The files for outside checkers that are named after a result's file, and are not its own."""
    path = source.folder / Path(source.name).name
    if not path.is_file():
        return []
    files = {suffix: path.with_suffix(f".proof{suffix}") for suffix in SUFFIXES}
    found = {suffix: file for suffix, file in files.items() if file.is_file()}
    if not found:
        return []
    _, saved = next(results_in(source.name, source.text))
    saved = with_proof_file(saved, source.folder)
    return [file.name for suffix, file in found.items() if not is_copy(file, suffix, saved)]


def verified(source: Text | Path, full: bool = False) -> Verification:
    keep_compiling_off_the_clock()
    read = _Reader()
    try:
        if isinstance(source, Text):
            verification = verify_text(source.name, source.text, source.folder, read, full)
            verification.unvouched.update(_false_copies_beside(source))
        elif is_bundle(source):
            verification = verify_bundle(source, read, full)
        else:
            verification = verify_folder(source, read, full)
    except Unreadable as error:
        raise BadInput(str(error)) from None
    except OSError as error:
        raise BadInput(f"cannot be read: {error.strerror}", where=str(error.filename)) from None
    if read.respelt:
        verification.note(_RESPELT)
    return verification


def source_of(subject: Subject) -> Text | Path:
    """The text of some results, or their folder."""
    if isinstance(subject, Result):
        file = Path(file_of(subject.certificate) or "")
        return Text("<result>", subject.to_json(file.name), file.parent)
    if isinstance(subject, Mapping):
        return Text("<result>", json.dumps(subject, default=dict), Path.cwd())
    if os.path.isdir(subject):
        return Path(subject).absolute()
    source = read_text(subject, MAX_RESULT_BYTES)
    return Text(source.name, source.text, Path(subject).absolute().parent)


def verify(subject: Subject, *, full: bool = False) -> Verification:
    """Checks a result again, with no solver. It also takes a result's file or folder, or a bundle.

    Returns a Verification, which is true only if every claim was checked. Its `claims` maps each
    claim to `checked`, `failed` or `unverified`. Its `propositions` say in words what was proved,
    and `unvouched` names any saved text that could not be confirmed.

    Without `full`, long propositions are cut short, and only the first results have one.
    """
    source = source_of(subject)
    with borrowed_worker() as worker:  # so that Ctrl-C stops a long clause proof too
        return call(worker, verified, source, full)
