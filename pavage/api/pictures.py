"""`draw`."""

from __future__ import annotations

from pavage.api.inputs import SpecLike, one_spec, spec_or_sweep
from pavage.errors import BadInput
from pavage.results import Result
from pavage.saving.drafts import write_file
from pavage.saving.kinds import PICTURE, check_destination, known_suffix
from pavage.spec.files import PathLike
from pavage.spec.plane import Plane

PICTURES = (".svg", ".png", ".pdf", ".tex")
NO_THEOREM = "only a theorem has a written proof; give a result of `pavage classify`"


def check_picture_path(path: PathLike, force: bool) -> str:
    """Returns its suffix."""
    suffix = known_suffix(path, PICTURES)
    check_destination(path, PICTURE, force)
    return suffix


def _write_proofs(
    subject: SpecLike | Result, html: PathLike | None, latex: PathLike | None, force: bool
) -> None:
    from pavage.api.classifying import check_proof_paths, write_proofs

    if not (isinstance(subject, Result) and subject.families):
        raise BadInput(NO_THEOREM)
    check_proof_paths(html, latex, force)
    write_proofs(subject, html, latex)


def draw(
    subject: SpecLike | Result,
    path: PathLike | None = None,
    *,
    html: PathLike | None = None,
    latex: PathLike | None = None,
    bare: bool = False,
    mono: bool = False,
    force: bool = False,
) -> None:
    """Saves an SVG, PNG, PDF or TikZ picture of an unsolved problem, or of a result.

    `bare` leaves out the title, the caption and the key, and `mono` the colours. Only with `force`
    does it replace a file that Pavage did not draw. `html` and `latex` name files for the proof of
    a result from `classify`.
    """
    from pavage.render.pictures import picture_of

    if not (path or html or latex):
        raise BadInput("name a file to draw in")
    if path and isinstance(subject, Result) and subject.terms:
        raise BadInput("a sequence has no picture")
    suffix = check_picture_path(path, force) if path else ""
    if html or latex:
        _write_proofs(subject, html, latex, force)
    if not path:
        return
    if not isinstance(subject, Result):
        subject = spec_or_sweep(subject)
        subject = subject if isinstance(subject, Plane) else one_spec(subject)
    write_file(path, picture_of(subject, suffix, bare, mono))
