"""A comparison as LaTeX: a file for each table, and a document that has them all."""

from __future__ import annotations

from collections.abc import Sequence

from pavage.render.latex import latex_text
from pavage.render.reports.comparison import notices
from pavage.render.reports.comparison.latex_tables import breakable, fitted_table
from pavage.render.reports.comparison.panels import Plot
from pavage.render.reports.comparison.sections import Section
from pavage.runner.comparison.scores import Scores
from pavage.runner.folder import PLOTS, TABLES

_MOST_ROWS = 200  # a longer table is saved, and left out of the whole document
_LONGEST_WORD = 150  # points; a longer one in a paragraph may break
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{graphicx}
\newlength{\panelwidth}
\begin{document}
\raggedright
\raggedbottom
\setlength{\panelwidth}{\ifdim\linewidth>400pt 0.49\linewidth\else 229pt\fi}
\clubpenalty=0 \widowpenalty=0"""


def _paragraph(text: str) -> str:
    return breakable(text, _LONGEST_WORD)


def table_file(section: Section, scores: Scores) -> str:
    """For `\\input`. Its notes are comments, to be reworded into a caption."""
    lines = filter(None, (section.title, notices.selection(scores), *section.notes))
    return "".join(f"% {latex_text(line)}\n" for line in lines) + fitted_table(section.table)


def document(title: str, scores: Scores, tables: Sequence[Section], plots: Sequence[Plot]) -> str:
    faults = [line for lines in notices.faults(scores).values() for line in lines]
    opening = [notices.extent(scores), *notices.notices(scores), *faults]
    parts = [_PREAMBLE, rf"\section*{{{_paragraph(title)}}}", *map(_paragraph, opening)]
    for section in tables:
        parts.append(rf"\subsection*{{{section.title}}}")
        if len(section.table.rows) > _MOST_ROWS:
            parts.append(f"This table is long. It is in {TABLES}/{section.name}.tex.")
            continue
        parts.append(rf"\input{{{TABLES}/{section.name}}}\par\smallskip")
        parts.append(rf"{{\small {_paragraph(' '.join(section.notes))}\par}}")
    for plot in plots:
        parts.append(rf"\subsection*{{{plot.title}}}")
        parts.append(rf"{{\samepage {latex_text(plot.caption)}\par}}\nopagebreak")
        panels = (rf"\includegraphics[width=\panelwidth]{{{PLOTS}/{name}}}" for name in plot.pdfs)
        parts.append("\n".join(panels))
    return "\n\n".join([*parts, "\\end{document}\n"])
