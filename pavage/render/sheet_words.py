"""What a sheet tells the player, who has no spec to read."""

from __future__ import annotations

import re
import textwrap

from pavage.render.stock import allowed_text, needs_stock
from pavage.render.words import printable, rule_words
from pavage.spec import Spec

_TITLE_LETTERS = 45
_DOMINOSA = {"set", "holes", "topology", "given"}
_SHOWN_OTHERWISE = ("cover", "pieces", "set", "given", "forbid", "regions", "constraints")
_TURNING = "A piece may be rotated and reflected, unless its name or its drawing says otherwise."
_COVER = {
    "all": "Cover the whole board with {}.",
    "any": "Lay {}. Cells may stay empty.",
    "most": "Lay {}. Cells may stay empty.",
    "maximal": "Lay {}, until no more will fit.",
}


def _is_dominosa(spec: Spec) -> bool:
    return bool(spec.set and spec.set.copies == 1 and spec.features <= _DOMINOSA)


def sheet_title(spec: Spec) -> str:
    """The name without the number and seed that `generate` adds."""
    name = "Dominosa" if _is_dominosa(spec) else re.sub(r" \d+ \(seed \d+\)$", "", spec.name)
    return textwrap.shorten(printable(name[:1].upper() + name[1:]), _TITLE_LETTERS)


def instructions(spec: Spec) -> str:
    """The rules, but for those that the key of a picture states."""
    if _is_dominosa(spec):
        sentences = [
            f"Divide each grid into dominoes, using every domino of the {spec.set} set once."
        ]
    else:
        sentences = [
            _COVER[spec.cover].format("the pieces" if "pieces" in spec.features else "dominoes")
        ]
        sentences += [allowed_text(spec)] * bool(spec.set or needs_stock(spec))
        sentences += [_TURNING] * ("pieces" in spec.features)
        if phrases := rule_words(spec, (key for key in spec.rules if key not in _SHOWN_OTHERWISE)):
            sentences.append(f"Rules: {'; '.join(phrases)}.")
    return " ".join(sentences + ["Fill in the missing numbers."] * spec.chooses_numbers)
