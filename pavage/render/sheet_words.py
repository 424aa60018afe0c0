"""What a sheet tells the player, who has no spec to read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from pavage.render.stock import allowed_text, needs_stock
from pavage.render.words import rule_words
from pavage.spec import Spec

_GENERATED = re.compile(r" (\d+ \(seed \d+\))$")  # what `generate` adds to a name
_DOMINOSA = {"set", "holes", "topology", "given"}
_SHOWN_OTHERWISE = ("cover", "pieces", "set", "given", "forbid", "regions", "constraints", "clues")
_TURNING = "A piece may be rotated and reflected, unless its name or its drawing says otherwise."
_COVER = {
    "all": "Cover the whole board with {}.",
    "any": "Lay {}. Cells may stay empty.",
    "most": "Lay {}. Cells may stay empty.",
    "maximal": "Lay {}, until no more will fit.",
}
_KEPT_APART = {
    None: "No two tiles may",
    "same-piece": "No two copies of one piece may",
    "same-mark": "Cells of two tiles that show the same mark may not",
    "different-mark": "Cells of two tiles that show different marks may not",
}
_CONTACTS = {"edges": "share an edge", "corners": "touch, even at a corner"}


def _is_dominosa(spec: Spec) -> bool:
    return bool(spec.set and spec.set.copies == 1 and spec.features <= _DOMINOSA)


def sheet_title(specs: Sequence[Spec]) -> str:
    """The setter's own, or else the words with which all their names start."""
    if title := specs[0].own_words.get("title"):
        return title
    if _is_dominosa(specs[0]):
        return "Dominosa"
    words = zip(*(_GENERATED.sub("", spec.name).split() for spec in specs), strict=False)
    name = " ".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, words))
    return name[:1].upper() + name[1:] or "Puzzles"


def caption(spec: Spec) -> str:
    """Under a title of the setter's own, a generated puzzle needs only its number."""
    generated = _GENERATED.search(spec.name)
    return f"Puzzle {generated[1]}" if generated and "title" in spec.own_words else spec.name


def _sentences(spec: Spec) -> dict[str, str]:
    """For the rules whose phrases would puzzle a player, by their keys."""
    sentences = {
        "confined": "Each tile lies within one region.",
        "connected": f"The {spec.connected} cells must all be connected by their edges.",
        "tatami": "No four tiles may meet at a point.",
    }
    if spec.apart:
        sentences["apart"] = f"{_KEPT_APART[spec.apart.only]} {_CONTACTS[spec.apart.by]}."
    return {key: sentence for key, sentence in sentences.items() if key in spec.rules}


def instructions(spec: Spec) -> str:
    """The rules, but for those that the key of a picture states."""
    if _is_dominosa(spec):
        sentences = [
            f"Divide each grid into dominoes, using every domino of the {spec.set} set once."
        ]
    elif spec.rectangles:
        sentences = [_COVER[spec.cover].format(spec.rectangles.kind)]
        sentences += [allowed_text(spec)] * (spec.rectangles.most is not None)
    else:
        has_pieces = "pieces" in spec.features or spec.lattice
        sentences = [_COVER[spec.cover].format("the pieces" if has_pieces else "dominoes")]
        sentences += [allowed_text(spec)] * bool(spec.set or needs_stock(spec))
        sentences += [_TURNING] * ("pieces" in spec.features)
    sentences += (worded := _sentences(spec)).values()
    others = (key for key in spec.rules if key not in (*_SHOWN_OTHERWISE, *worded, "numbers"))
    if phrases := rule_words(spec, others):
        sentences.append(f"Rules: {'; '.join(phrases)}.")
    return " ".join(sentences + ["Fill in the missing numbers."] * spec.chooses_numbers)
