"""A comparison as terminal text, as a page, as LaTeX and as CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter

import msgspec

from pavage.render.latex import latex_text
from pavage.render.reports.batch import problem_cells
from pavage.render.reports.comparison import notices, sections
from pavage.render.reports.comparison.panels import Plot
from pavage.render.reports.comparison.sections import Section
from pavage.render.reports.page import about_html, limits_text, page
from pavage.render.reports.tables import csv_cell, csv_rows, html_text
from pavage.render.words import printable
from pavage.runner.comparison.runs import SavedRun
from pavage.runner.comparison.scores import Scores
from pavage.runner.folder import PLOTS, TABLES

_FAULTS_PRINTED, _FAULTS_LISTED = 10, 2_000
_ROWS_ON_A_PAGE = 45  # of LaTeX; a longer table is saved, and left out of the whole document
_LABELS = (  # of a run; few combinations of their values come up
    *("entrant", "backend", "proved_by", "encoding", "outcome", "status", "count"),
    *("repeat", "seed", "objective", "bound", "unique"),
)
_FIGURES = (
    *("seconds", "cpu_seconds", "encoding_seconds", "solving_seconds", "check_seconds"),
    *("proof_bytes", "peak_memory", "base_memory", "cells"),
)
_SIZES = ("variables", "constraints")
_QUALITIES = ("reached", "best_known", "primal_gap", "primal_integral", "trace")
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{graphicx}
\setlength{\parindent}{0pt}
\newcommand{\fitted}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\begin{document}"""


def all_sections(scores: Scores) -> list[Section]:
    found = [
        *(sections.ranking(scores), sections.pairs(scores, every_pair=True)),
        *(sections.families(scores), sections.proofs(scores), sections.costs(scores)),
        *(sections.entrants(scores), sections.problems(scores)),
    ]
    return [section for section in found if section.table.rows]


def comparison_text(scores: Scores, tables: Sequence[Section]) -> str:
    parts = [
        "\n  ".join([f"{title}:", *map(printable, lines)])
        for title, lines in notices.faults(scores, _FAULTS_PRINTED).items()
    ]
    parts.append("\n".join([notices.extent(scores), *map(printable, notices.notices(scores))]))
    for section in tables:
        if section.name == "pairs":  # the terminal has room only for neighbours in the ranking
            section = sections.pairs(scores, every_pair=False)
        if section.name not in ("entrants", "problems"):
            parts.append("\n".join([section.table.text(), *section.notes]))
    return "\n\n".join(parts)


def _note(text: str) -> str:
    return f'<p class="note">{html_text(text)}</p>' * bool(text)


def _listing(heading: str, lines: list[str]) -> str:
    items = "".join(f"<li>{html_text(line)}</li>" for line in lines)
    return f'<div class="alarm"><h2>{heading}</h2><ul>{items}</ul></div>' * bool(lines)


def _setting_html(scores: Scores) -> Iterator[str]:
    records = scores.study.records
    for record in records:
        rows = {"Study": record["folder"]} if len(records) > 1 else {}
        rows["Task"] = scores.study.task
        limits = limits_text(record.get("time_limit", scores.limit), record.get("memory_limit"))
        rows["Limits"] = f"{limits} for each run"
        if record["study"]["command"] == "compare":
            rows["Runs"] = ", ".join(filter(None, ("each in a new process", record.get("pace"))))
            rows["Seeds"] = f"from {record['study'].get('seed', 0)}"
        if later := record.get("continued"):
            rows["Continued"] = "; ".join(start["started"] for start in later)
        if len(machines := notices.machines(scores)) > 1:
            rows["All machines"] = "; ".join(machines)
        if record.keys() >= {"started", "machine", "versions"}:
            yield about_html(record, rows)


def comparison_page(
    title: str, scores: Scores, tables: Sequence[Section], plots: Sequence[Plot]
) -> Iterator[bytes]:
    def table_html(section: Section) -> str:
        heading = f'<h2 id="{section.name}">{section.title}</h2>'
        return heading + section.table.html() + _note(" ".join(section.notes))

    parts = [_listing(*fault) for fault in notices.faults(scores, _FAULTS_LISTED).items()]
    parts.append(_listing("Read first", notices.notices(scores)))
    checked = (
        "" if scores.study.task == "count" else " Every solution was checked when it was found."
    )
    agreed = f"{checked} No entrants disagree." * (not scores.disagreements)
    parts.append(f"<p>{notices.extent(scores)}{agreed}</p>")
    first = [section for section in tables if section.name in ("ranking", "pairs", "families")]
    parts += map(table_html, first)
    for plot in plots:
        parts += [
            f"<h2>{plot.title}</h2>",
            _note(f"{plot.caption} Saved as {PLOTS}/{plot.name}.svg."),
        ]
        parts.append(f'<div class="plots" id="{plot.name}">{"".join(plot.svgs)}</div>')
    parts += map(table_html, tables[len(first) :])
    return page(title, [*parts, *_setting_html(scores)])


def latex_table(section: Section) -> str:
    """For `\\input`. Its notes are comments, to be reworded into a caption."""
    comments = "".join(f"% {latex_text(line)}\n" for line in (section.title, *section.notes))
    return comments + section.table.latex()


def latex_document(
    title: str, scores: Scores, tables: Sequence[Section], plots: Sequence[Plot]
) -> str:
    faults = [line for lines in notices.faults(scores, _FAULTS_PRINTED).values() for line in lines]
    opening = [notices.extent(scores), *notices.notices(scores), *faults]
    parts = [_PREAMBLE, rf"\section*{{{latex_text(title)}}}", *map(latex_text, opening)]
    for section in tables:
        if len(section.table.rows) <= _ROWS_ON_A_PAGE:
            parts.append(rf"\subsection*{{{section.title}}}")
            parts.append(rf"\fitted{{\input{{{TABLES}/{section.name}}}}}\par\smallskip")
            parts.append(rf"{{\small {latex_text(' '.join(section.notes))}\par}}")
    for plot in plots:
        parts += [rf"\subsection*{{{plot.title}}}", latex_text(plot.caption) + r"\par\nopagebreak"]
        panels = (
            rf"\includegraphics[width=0.48\linewidth]{{{PLOTS}/{name}}}" for name in plot.pdfs
        )
        parts.append("{\\raggedright\n" + "\n".join(panels) + r"\par}")
    return "\n\n".join([*parts, "\\end{document}\n"])


def _quality_cells(scores: Scores, run: SavedRun) -> Sequence[object]:
    """Its values within the limit, and what they score."""
    if not (quality := scores.qualities.get(run.job)):
        return [None] * len(_QUALITIES)
    best, trace = scores.best_values[run.problem - 1], msgspec.json.encode(quality.found).decode()
    return quality.value, best, quality.gap, quality.integral, trace


def comparison_csv(scores: Scores) -> Iterator[bytes]:
    """It has all that the report's figures are made of."""
    described = [
        problem_cells(problem) | {"source": problem.get("source")}
        for problem in scores.study.problems
    ]
    used = (key for cells in described for key, value in cells.items() if value is not None)
    about = list(dict.fromkeys(("name", "shape", "topology", *used)))
    counters = sorted({name for run in scores.runs for name in run.counters})
    of_runs = [*_LABELS, *_FIGURES, *_SIZES, *(f"counters.{name}" for name in counters)]
    of_runs += [*_QUALITIES, "clock", "limit", "reason"]
    of_problems = (f"sweep.{key}" if key in of_runs else key for key in about)
    problems = [[csv_cell(cells.get(key)) for key in about] for cells in described]
    labels_of, figures_of = attrgetter(*_LABELS), attrgetter(*_FIGURES)
    repeated = cache(lambda values: list(map(csv_cell, values)))

    def row(run: SavedRun) -> list[object]:
        counts = map(run.counters.get, counters)
        return [
            *(run.job, run.problem, *problems[run.problem - 1], *repeated(labels_of(run))),
            *(*figures_of(run), *map(run.model_size.get, _SIZES)),
            *[count if isinstance(count, int | float) else None for count in counts],
            *(*_quality_cells(scores, run), *repeated((scores.clock, scores.limit, run.reason))),
        ]

    return csv_rows(["job", "problem", *of_problems, *of_runs], map(row, scores.runs))
