"""The blocks of a proof as a LaTeX document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt

from pavage.render.drawing import KeyEntry
from pavage.render.latex import latex_formula, latex_text
from pavage.render.legends import symbol_scene
from pavage.render.theorem.blocks import (
    Block,
    Claim,
    Figure,
    Folded,
    Formula,
    Heading,
    Link,
    Lookup,
    Paragraph,
    Phrase,
    Table,
)
from pavage.render.tikz import to_tikz

_PREAMBLE = r"""% Written by Pavage. Compile it twice with pdflatex, so that the links are set.
\documentclass{article}
\usepackage[margin=1.2in]{geometry}
\usepackage{amssymb,amsthm,array,longtable,tikz}
\usepackage[colorlinks,linkcolor=blue!60!black,bookmarks=false]{hyperref}
\newtheorem*{theorem}{Theorem}
\newtheorem{lemma}{Lemma}
\renewcommand{\labelitemi}{$\bullet$}
\setlength{\extrarowheight}{2pt}
\setlength{\parindent}{0pt}\setlength{\parskip}{4pt}\sloppy\raggedbottom
"""
_SYMBOL_PIXELS = 13
_LETTERS_ACROSS = 80  # of a table whose cells need not wrap
_SHORT_LETTERS = 12  # across a column; a wider one gives way to it


def _part(part: str) -> str:
    if isinstance(part, Link):
        return f"\\hyperref[{part.address}]{{{latex_text(part)}}}"
    return latex_formula(part) if isinstance(part, Formula) else latex_text(part)


def _words(phrase: Phrase) -> str:
    return "".join(map(_part, phrase))


def _table(head: Sequence[Phrase], rows: Sequence[Sequence[Phrase]]) -> str:
    """If it is too wide, its columns share the line by the length of their longest entries."""
    columns = zip(head, *rows, strict=True)
    letters = [max(len("".join(cell)) for cell in column) + 2 for column in columns]
    layout = "l" * len(head)
    if sum(letters) > _LETTERS_ACROSS:
        shares = [min(length, sqrt(length * _SHORT_LETTERS)) for length in letters]
        widths = (
            f"\\dimexpr {share / sum(shares):.3f}\\linewidth-2\\tabcolsep" for share in shares
        )
        layout = "".join(f">{{\\raggedright\\arraybackslash}}p{{{width}}}" for width in widths)
    top, *body = (" & ".join(map(_words, row)) + " \\\\\\relax\n" for row in (head, *rows))
    top = top.replace("\\relax", "\\hline\\endhead")
    return f"\\begin{{longtable}}{{{layout}}}\n{top}{''.join(body)}\\end{{longtable}}\n\n"


def _key_entry(entry: KeyEntry) -> str:
    if not entry.colours:
        return f"{latex_text(entry.text)}\n"
    symbol = to_tikz(symbol_scene(entry, _SYMBOL_PIXELS))
    return f"\\raisebox{{-2pt}}{{{symbol}}}~{latex_text(entry.text)}\\quad\n"


def _all(blocks: Iterable[Block]) -> str:
    return "".join(map(_latex, blocks))


def _latex(block: Block) -> str:
    match block:
        case Heading(text, address, is_minor):
            label = f"\\phantomsection\\label{{{address}}}" * bool(address)
            return f"\\{'sub' * is_minor}section*{{{latex_text(text)}}}{label}\n"
        case Claim(name, paragraphs, back):
            kind = name.split()[0].lower()  # LaTeX counts the lemmas as we do
            label = "\\phantomsection" * (kind != "lemma") + f"\\label{{{block.address}}}"
            link = f"\\hfill{{\\normalfont\\footnotesize {_part(back)}}}" if back else ""
            return f"\\begin{{{kind}}}{label}\n{_all(paragraphs).rstrip()}{link}\n\\end{{{kind}}}\n"
        case Paragraph(lead, items):
            listed = "".join(f"\\item\\relax {_words(item)}\n" for item in items)
            listed = f"\\begin{{itemize}}\\itemsep=0pt\n{listed}\\end{{itemize}}\n"
            return f"{_words(lead)}\n{listed * bool(items)}\n"
        case Table(head, rows):
            return _table(head, rows)
        case Figure(scenes, caption, key):
            pictures = "\\hspace{4pt plus 4pt}%\n".join(map(to_tikz, scenes))
            words = f"{_words(caption)}\n{''.join(map(_key_entry, key))}"
            return f"{{\\centering\n{pictures}\\par}}\\nopagebreak\n{words}\n\n"
        case Folded(summary, blocks):
            return (
                f"\\textbf{{{_words(summary)}}}\\nopagebreak\n\n{{\\small\n{_all(blocks)}\\par}}\n"
            )
        case Lookup():
            return ""


def proof_tex(title: str, blocks: Iterable[Block]) -> Iterator[str]:
    yield _PREAMBLE
    yield f"\\title{{{latex_text(title)}}}\\author{{}}\\date{{}}\n"
    yield "\\begin{document}\n\\maketitle\n"
    is_headed = False  # by a heading that has had no lemma yet
    for block in blocks:
        is_lemma = isinstance(block, Claim) and block.back is not None
        is_heading = isinstance(block, Heading) and not block.is_minor
        if is_heading or (is_lemma and not is_headed):
            yield "\\filbreak\\bigskip\n"  # keeps a lemma on one page with its heading and picture
        is_headed = is_heading or (is_headed and not is_lemma)
        yield _latex(block)
    yield "\\end{document}\n"
