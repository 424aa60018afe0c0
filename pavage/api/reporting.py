"""`report`, and the files that every comparison ends with."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from pavage.api.study_parts import title_of
from pavage.api.study_results import Report
from pavage.errors import BadInput
from pavage.runner.comparison.runs import Clock, merge, read_runs
from pavage.runner.comparison.scores import Scores, fair_limit
from pavage.runner.folder import (
    ANOTHER_FOLDER,
    LATEX,
    PLOTS,
    REPORT,
    SOURCES,
    STUDY,
    TABLE,
    TABLES,
    Folder,
)
from pavage.scheduling.limits import read_seconds
from pavage.spec.files import PathLike
from pavage.spec.values import choice

_CLOCKS: dict[str, Clock] = {"wall": "wall", "cpu": "cpu"}


def read_clock(typed: object) -> Clock:
    return choice(typed, _CLOCKS, "clock")


def _remove_outdated(folder: Folder, written: Iterable[str]) -> None:
    """Takes away the plots and tables of an earlier report that this one no longer has."""
    from pavage.render.reports.comparison.plots import KINDS, MAX_PANELS

    numbers = ["", *(f"-{number}" for number in range(1, MAX_PANELS + 1))]
    ours = {f"{PLOTS}/{kind}{number}.pdf" for kind in KINDS for number in numbers}
    ours |= {f"{PLOTS}/{kind}.svg" for kind in KINDS}
    ours |= {f"{TABLES}/{name}.tex" for name in ("pairs", "families", "proofs", "problems")}
    with folder.writing():
        for name in ours.difference(written):
            (folder / name).unlink(missing_ok=True)


def write_up(folder: Folder, scores: Scores, latex: bool) -> Report:
    """Writes into a locked folder. LaTeX that is already there is brought up to date too."""
    from pavage.render.reports.comparison import documents
    from pavage.render.reports.comparison.plots import plots
    from pavage.render.reports.comparison.sections import differences

    latex = latex or (folder / LATEX).exists()
    records = scores.study.records
    names = (name for r in records for name in r.get("names") or [Path(r["folder"]).name])
    title = title_of(filter(None, names), "Comparison")
    tables, drawn = documents.all_sections(scores), plots(scores, with_pdfs=latex)
    files = {f"{PLOTS}/{plot.name}.svg": plot.sheet.encode(errors="replace") for plot in drawn}
    if latex:
        files |= {f"{PLOTS}/{name}": pdf for plot in drawn for name, pdf in plot.pdfs.items()}
        files |= {f"{TABLES}/{t.name}.tex": documents.latex_table(t).encode() for t in tables}
        files[LATEX] = documents.latex_document(title, scores, tables, drawn).encode()
    folder.replace(TABLE, documents.comparison_csv(scores))
    folder.replace(REPORT, documents.comparison_page(title, scores, tables, drawn))
    for name, content in files.items():
        folder.replace(name, [content])
    _remove_outdated(folder, files)
    refused = any(score.outcomes["bad input"] for score in scores.ranking)
    return Report(
        folder=folder.path,
        text=documents.comparison_text(scores, tables),
        messages=[],
        exit_status=1 if scores.disagreements else 2 if refused else 0,
        ranking=scores.ranking,
        disagreements=scores.disagreements,
        differences=differences(scores, every_pair=True),
    )


def report(
    studies: PathLike | Iterable[PathLike],
    out: PathLike | None = None,
    *,
    latex: bool = False,
    clock: str | None = None,
    time_limit: float | str | None = None,
) -> Report:
    """Merges finished or unfinished studies into one report in the folder `out`. It runs nothing.

    A single comparison may go without `out`, and is then reported in its own folder. `clock` and a
    lower `time_limit` score the same runs in another way.
    """
    paths = [studies] if isinstance(studies, str | os.PathLike) else list(studies)
    sources = list({Folder(path).path.resolve(): Folder(path) for path in paths}.values())
    if not sources or (out is None and len(sources) > 1):
        raise BadInput("name the studies' folders, and a folder for the report with --out")
    limit, asked_clock = read_seconds(time_limit), clock and read_clock(clock)
    folder = Folder(out if out is not None else paths[0])
    study = merge(list(map(read_runs, sources)))
    in_place = [folder.path.resolve()] == [source.path.resolve() for source in sources]
    if not in_place or study.records[0]["study"]["command"] != "compare":
        if (folder / STUDY).exists():
            raise folder.refusal(
                f"this folder holds a study with a report of its own; {ANOTHER_FOLDER}"
            )
        folder.require_unused(SOURCES)
    all_cpu = all(record.get("clock") == "cpu" for record in study.records)
    scores = Scores(study, fair_limit(study, limit), asked_clock or ("cpu" if all_cpu else "wall"))
    with folder.locked():
        if not in_place:
            folder.replace_json(SOURCES, {"studies": [str(source.path) for source in sources]})
        return write_up(folder, scores, latex)
