"""`report`, and the files that every comparison ends with."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pavage.api.study_parts import title_of
from pavage.api.study_results import Report
from pavage.errors import BadInput
from pavage.runner.comparison.entrants import Names
from pavage.runner.comparison.pairs import paired_tests
from pavage.runner.comparison.runs import Clock, Runs, merge, read_runs
from pavage.runner.comparison.scores import Scores, fair_limit
from pavage.runner.comparison.selection import Pair, Pairs, read_pairs, select
from pavage.runner.folder import (
    ANOTHER_FOLDER,
    LATEX,
    PAIRS,
    PLOTS,
    REPORT,
    SELECTION,
    SOURCES,
    STUDY,
    TABLE,
    TABLES,
    Folder,
)
from pavage.scheduling.limits import read_seconds
from pavage.spec.files import PathLike
from pavage.spec.values import choice, shown

_CLOCKS: dict[str, Clock] = {"wall": "wall", "cpu": "cpu"}


def read_clock(typed: object) -> Clock:
    return choice(typed, _CLOCKS, "clock")


def _title(study: Runs) -> str:
    names = (name for r in study.records for name in r.get("names") or [Path(r["folder"]).name])
    if study.selection:
        return (
            title_of(filter(None, study.selection.families or names), "Comparison") + " (selection)"
        )
    return title_of(filter(None, names), "Comparison")


def _remove_outdated(folder: Folder, written: Iterable[str]) -> None:
    """Takes away the plots and tables of an earlier report that this one no longer has."""
    from pavage.render.reports.comparison.documents import OCCASIONAL_TABLES
    from pavage.render.reports.comparison.plots import KINDS, MAX_PANELS

    numbers = ["", *(f"-{number}" for number in range(1, MAX_PANELS + 1))]
    ours = {f"{PLOTS}/{kind}{number}.pdf" for kind in KINDS for number in numbers}
    ours |= {f"{PLOTS}/{kind}.svg" for kind in KINDS}
    ours |= {f"{TABLES}/{name}.tex" for name in OCCASIONAL_TABLES}
    with folder.writing():
        for name in ours.difference(written):
            (folder / name).unlink(missing_ok=True)


def write_up(
    folder: Folder, scores: Scores, latex: bool, pairs: Sequence[Pair] | None = None
) -> Report:
    """Writes into a locked folder. LaTeX that is already there is brought up to date too."""
    from pavage.render.reports.comparison import documents, latex_files, spreadsheets
    from pavage.render.reports.comparison.plots import plots

    latex = latex or (folder / LATEX).exists()
    title, tests = _title(scores.study), paired_tests(scores, pairs)
    tables, drawn = documents.all_sections(scores, tests), plots(scores, with_pdfs=latex)
    files = {f"{PLOTS}/{plot.name}.svg": plot.sheet.encode(errors="replace") for plot in drawn}
    if latex:
        files |= {f"{PLOTS}/{name}": pdf for plot in drawn for name, pdf in plot.pdfs.items()}
        files |= {
            f"{TABLES}/{t.name}.tex": latex_files.table_file(t, scores).encode() for t in tables
        }
        files[LATEX] = latex_files.document(title, scores, tables, drawn).encode()
    folder.replace(TABLE, spreadsheets.runs_csv(scores))
    folder.replace(PAIRS, spreadsheets.pairs_csv(tests))
    folder.replace(REPORT, documents.comparison_page(title, scores, tables, drawn))
    for name, content in files.items():
        folder.replace(name, [content])
    _remove_outdated(folder, files)
    refused = any(score.outcomes["bad input"] for score in scores.ranking)
    return Report(
        folder=folder.path,
        text=documents.comparison_text(scores, tests, tables),
        messages=[],
        exit_status=1 if scores.disagreements else 2 if refused else 0,
        ranking=scores.ranking,
        disagreements=scores.disagreements,
        differences=tests.overall,
        family_differences=tests.by_family,
        methods=scores.methods,
        selection=scores.study.selection,
    )


def report(
    studies: PathLike | Iterable[PathLike],
    out: PathLike | None = None,
    *,
    entrants: Names = None,
    families: Names = None,
    pairs: Pairs = None,
    latex: bool = False,
    clock: str | None = None,
    time_limit: float | str | None = None,
) -> Report:
    """Merges finished or unfinished studies into one report in the folder `out`. It runs nothing.

    A single comparison may go without `out`, and is then reported in its own folder. `clock` and a
    lower `time_limit` score the same runs in another way.

    `entrants` and `families` keep only those. Without `out`, such a report goes to `selection/` in
    the study's folder. `pairs` are the entrants to test against each other, by default all.
    """
    paths = [studies] if isinstance(studies, str | os.PathLike) else list(studies)
    sources = list({Folder(path).path.resolve(): Folder(path) for path in paths}.values())
    if not sources or (out is None and len(sources) > 1):
        raise BadInput("name the studies' folders, and a folder for the report with --out")
    limit, asked_clock = read_seconds(time_limit), clock and read_clock(clock)
    folder = Folder(out if out is not None else paths[0])
    whole = merge(list(map(read_runs, sources)))
    study, named_pairs = select(whole, entrants, families), read_pairs(pairs, whole.entrants)
    if left_out := [
        name for pair in named_pairs or () for name in pair if name not in study.entrants
    ]:
        raise BadInput(f"{shown(left_out[0])} is in a pair, so add it to the chosen entrants")
    if study.selection and out is None:
        folder = Folder(folder / SELECTION)
    in_place = [folder.path.resolve()] == [source.path.resolve() for source in sources]
    if not in_place or study.selection or study.records[0]["study"]["command"] != "compare":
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
        return write_up(folder, scores, latex, named_pairs)
