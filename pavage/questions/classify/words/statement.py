"""A list of families as a paper would state it.

`verify` compares a saved theorem with these words. Once they are released, a change to them must
leave `saved_wording` able to judge the old ones.
"""

from __future__ import annotations

from collections.abc import Sequence

from pavage.questions.classify.facts import Fact
from pavage.questions.classify.words.phrases import Statement
from pavage.questions.classify.words.sizes.sentences import size_statement
from pavage.spec.families import Family


def statement(family: Family, facts: Sequence[Fact]) -> Statement:
    if not family.anywhere:
        return size_statement(family, facts)
    from pavage.questions.classify.words.places.sentences import place_statement

    return place_statement(family, facts)
