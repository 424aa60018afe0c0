"""A theorem with its proof, as a self-contained page and as a LaTeX document."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.render.theorem.page import proof_html
from pavage.render.theorem.paper import proof_tex
from pavage.render.theorem.proof import blocks_of, title_of
from pavage.results import Result


def proof_page(result: Result) -> Iterator[bytes]:
    return proof_html(title_of(result), blocks_of(result))


def proof_latex(result: Result) -> Iterator[str]:
    return proof_tex(title_of(result), blocks_of(result))
