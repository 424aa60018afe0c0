"""A theorem about holes anywhere, as a paper would state it."""

from __future__ import annotations

from collections.abc import Sequence

from pavage.questions.classify.facts import Fact
from pavage.questions.classify.phrases import Paragraph, Statement, board_words, tiling_words
from pavage.spec.families import Family


def statement(family: Family, facts: Sequence[Fact]) -> Statement:
    which = "some" if any(fact.status == "unknown" for fact in facts) else "all"
    lead = [f"The families say, for {which} sizes and places of the holes, whether the "]
    return Statement(
        [Paragraph([*lead, *board_words(family), f" has a {tiling_words(family)}."])], []
    )
