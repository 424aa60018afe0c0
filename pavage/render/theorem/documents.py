"""A theorem with its proof, as a self-contained page and as a LaTeX document."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.questions.classify.phrases import Formula, Paragraph, Phrase
from pavage.render.latex import latex_text
from pavage.render.reports.page import page
from pavage.render.reports.tables import html_text
from pavage.render.scene import Scene
from pavage.render.svg import to_svg
from pavage.render.theorem.proof import Block, Claim, Heading, blocks_of, title_of
from pavage.render.tikz import to_tikz
from pavage.results import Result

_STYLE = """<style>
body { max-width: 50rem; }
ul { margin: .2rem 0 .6rem; }
.claim { border-left: 4px solid #1f6fb5; background: #f4f7fa; }
.claim { padding: .3rem 1rem; margin: 1.4rem 0 .5rem; }
.claim h3 { margin-bottom: 0; }
figure { margin: .6rem 0; }
figure svg { max-width: 100%; height: auto; }
</style>"""
_SIGNS = str.maketrans({"×": r"\times ", "≥": r"\geq", "≤": r"\leq", "…": r"\dots"})


def _html_phrase(phrase: Phrase) -> str:
    return html_text("".join(phrase))


def _html(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h2>{html_text(text)}</h2>\n"
        case Claim(name, paragraphs):
            return f'<div class="claim"><h3>{name}</h3>{"".join(map(_html, paragraphs))}</div>\n'
        case Paragraph(lead, items):
            listed = "".join(f"<li>{_html_phrase(item)}</li>" for item in items)
            return f"<p>{_html_phrase(lead)}</p>" + f"<ul>{listed}</ul>" * bool(items) + "\n"
        case Scene():
            return f"<figure>{to_svg(block)}</figure>\n"


def proof_page(result: Result) -> Iterator[bytes]:
    return page(title_of(result), [_STYLE, *map(_html, blocks_of(result))])


def _latex_phrase(phrase: Phrase) -> str:
    return "".join(
        f"${part.translate(_SIGNS)}$" if isinstance(part, Formula) else latex_text(part)
        for part in phrase
    )


def _latex(block: Block) -> str:
    match block:
        case Heading(text):
            return f"\\section*{{{latex_text(text)}}}\n"
        case Claim(name, paragraphs):
            kind = name.split()[0].lower()  # LaTeX counts the lemmas as we do
            claim = f"\\begin{{{kind}}}\n{''.join(map(_latex, paragraphs))}\\end{{{kind}}}\n"
            return "\\filbreak\n" * (kind == "lemma") + claim  # on one page with its picture
        case Paragraph(lead, items):
            listed = "".join(f"\\item {_latex_phrase(item)}\n" for item in items)
            listed = f"\\begin{{itemize}}\\itemsep=0pt\n{listed}\\end{{itemize}}\n"
            return f"{_latex_phrase(lead)}\n{listed * bool(items)}\n"
        case Scene():
            return f"\\begin{{center}}\n{to_tikz(block)}\\end{{center}}\n\n"


def proof_latex(result: Result) -> Iterator[str]:
    yield (
        "% Written by Pavage. Compile it with pdflatex.\n"
        "\\documentclass{article}\n"
        "\\usepackage{amsthm,tikz}\n"
        "\\newtheorem*{theorem}{Theorem}\n"
        "\\newtheorem{lemma}{Lemma}\n"
        "\\renewcommand{\\labelitemi}{$\\bullet$}\n"
        "\\setlength{\\parindent}{0pt}\\setlength{\\parskip}{4pt}\\sloppy\\raggedbottom\n"
        f"\\title{{{latex_text(title_of(result))}}}\\author{{}}\\date{{}}\n"
        "\\begin{document}\n\\maketitle\n"
    )
    yield from map(_latex, blocks_of(result))
    yield "\\end{document}\n"
