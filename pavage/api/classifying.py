"""`classify`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pavage.api.inputs import FREE_A_SIDE, SpecLike, no_sweep
from pavage.api.using import Used, read_using, supply
from pavage.backends.base import Run
from pavage.errors import Interrupted
from pavage.kernel.digests import nameless
from pavage.questions.classify import classify as job
from pavage.results import Result
from pavage.saving.drafts import write_file
from pavage.saving.kinds import PAGE, PROOF, check_destination, known_suffix
from pavage.saving.results import tell
from pavage.scheduling.limits import limited, read_run
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.files import PathLike
from pavage.spec.readers import as_written
from pavage.spec.source import Source

if TYPE_CHECKING:
    from pavage.runner.answers import AnswerFolder

DEFAULT_SECONDS = 55  # so that a theorem that stays partial comes within a minute


def _with_a_shape(problem: Mapping[str, Any], source: Source) -> Spec:
    """It lets any shape pass, so that a sweep is refused as such and not for its members."""
    return (as_written if "shape" in problem else job.read_family)(problem, source)


def _family(problem: SpecLike) -> Family:
    spec = no_sweep(problem, f"use `pavage batch --task classify`, or {FREE_A_SIDE}", _with_a_shape)
    return job.read_family(spec, spec.source)


def check_proof_paths(html: PathLike | None, latex: PathLike | None, force: bool) -> None:
    for path, suffixes, kind in ((html, (".html", ".htm"), PAGE), (latex, (".tex",), PROOF)):
        if path:
            known_suffix(path, suffixes)
            check_destination(path, kind, force)


def write_proofs(result: Result, html: PathLike | None, latex: PathLike | None) -> None:
    if result.families and (html or latex):
        from pavage.render.theorem.documents import proof_latex, proof_page

        for path, content in ((html, proof_page), (latex, proof_latex)):
            if path:
                write_file(path, content(result))


def _searched(
    family: Family, run: Run, used: list[Used], answers: AnswerFolder | None = None
) -> Result:
    """It says what came of each path in `used`, and saves each theorem so far in `answers`."""
    untold = [each.name for each in used]

    def note(news: Result | tuple[str, list[str]]) -> None:
        if not isinstance(news, Result):
            untold.remove(news[0])
            for line in news[1]:
                tell(news[0], line)
        elif answers:
            answers.save_result(news)

    work = partial(job.classify, supply=partial(supply, family, used) if used else None)
    if answers:
        from pavage.runner.theorems import notes_in

        work = partial(work, notes_for=partial(notes_in, answers.folder.path.absolute()))
    result = limited(work, family, run, note)
    for name in untold:
        tell(name, "the run ended before all of this was checked; raise its limit")
    return result


def _resumed(family: Family, run: Run, used: list[Used], out: PathLike) -> Result:
    from pavage.api.verifying import verify
    from pavage.runner.answers import AnswerFolder
    from pavage.runner.folder import Folder

    spec = json.loads(json.dumps(nameless(family)))
    study = {"command": "classify", "jobs": 1, "task": "classify", "spec": spec}
    (folder := Folder(out)).record_of(study)  # before a lock file is left in someone else's folder
    with folder.locked():
        folder.record_of(study)
        answers = AnswerFolder(folder, study)
        if (saved := answers.saved_result()) and saved.status == "classified" and verify(saved):
            for each in used:
                tell(each.name, f"not needed, since the theorem in {os.fspath(out)} is complete")
            return replace(saved, spec=family)
        if not saved:
            answers.save_result(Result(family, "unknown", reason="the run has not finished"))

        def settled(result: Result) -> Result:
            """A run may end while it is still checking the facts of the last."""
            if saved and not result.families and verify(saved):
                result = replace(saved, spec=family, reason=result.reason, seconds=result.seconds)
            answers.save_result(result)
            return result

        try:
            return settled(_searched(family, run, used, answers))
        except Interrupted as interrupted:
            assert isinstance(interrupted.result, Result)
            raise Interrupted(settled(interrupted.result)) from None


def classify(
    spec: SpecLike,
    *,
    out: PathLike | None = None,
    using: PathLike | Iterable[PathLike] | None = None,
    html: PathLike | None = None,
    latex: PathLike | None = None,
    force: bool = False,
    time_limit: float | str | None = None,
    memory_limit: float | str | None = None,
    threads: int | None = None,
    seed: int | None = None,
) -> Result:
    """Proves which boards have a tiling, for every size of a shape such as `mxn` or `8xn`.

    The default shape is `mxn`. With `holes={"anywhere": 2}`, it covers every place of the holes.

    The result is `classified` or `partial`, and has `families` with checked certificates and the
    `theorem` in words. `html` and `latex` name files for the proof. The folder `out` keeps the
    work, so that a later call goes on from there. `using` names saved results to start from.
    """
    family = _family(spec)
    limit = DEFAULT_SECONDS if time_limit is None else time_limit
    run = read_run(threads=threads, seed=seed, time_limit=limit, memory_limit=memory_limit)
    check_proof_paths(html, latex, force)
    used = read_using(using)
    result = _searched(family, run, used) if out is None else _resumed(family, run, used, out)
    write_proofs(result, html, latex)
    return result
