"""Sizes, pieces and conditions in words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pavage.questions.classify.chart import SOLVED
from pavage.questions.classify.facts import AXES, Fact, Sizes
from pavage.questions.classify.table import Table, factors
from pavage.questions.classify.terms import Term, cover
from pavage.questions.classify.values import Values, runs
from pavage.spec.families import Family
from pavage.spec.pieces import Piece
from pavage.spec.sides import Side
from pavage.spec.wording import board_noun, name_tells_shape, set_name, shape_words, turning_words

MINUS = "\N{MINUS SIGN}"
_PARITIES = (" even", " odd")
_MOST_IMAGES = 2  # so many sizes are all listed, and not just one order of their sides
_CORNERS: dict[tuple[int, ...], str] = {
    (1, 1): "top left",
    (1, -1): "top right",
    (-1, 1): "bottom left",
    (-1, -1): "bottom right",
}


class Formula(str):
    """Mathematics: digits, letters, punctuation, `MINUS` and the signs + = ≠ ≡ ≢ ≤ ≥ × …"""


Phrase = list[str]  # words and Formulas


class Paragraph(NamedTuple):
    lead: Phrase
    items: Sequence[Phrase] = ()

    def text(self) -> str:
        return "\n".join(["".join(self.lead), *("  - " + "".join(item) for item in self.items)])


class Statement(NamedTuple):
    theorem: list[Paragraph]
    remarks: list[Paragraph]

    def text(self) -> str:
        return "\n".join(paragraph.text() for paragraph in (*self.theorem, *self.remarks))


def ended(phrase: Phrase) -> Phrase:
    return phrase if phrase[-1].endswith("…") else [*phrase, "."]


def listing(lead: Phrase, items: Sequence[Phrase]) -> Paragraph:
    return Paragraph([*lead, ":"], [*([*item, ";"] for item in items[:-1]), ended(items[-1])])


def joined(phrases: Iterable[Phrase], last: str = " and ") -> Phrase:
    *others, final = list(phrases)
    with_commas = [part for phrase in others for part in (*phrase, ", ")]
    return [*with_commas[:-1], last, *final] if others else final


def separated(phrases: Iterable[Phrase], between: str) -> Phrase:
    """With the same words between each two."""
    return [part for phrase in phrases for part in (between, *phrase)][1:]


def in_words(items: Iterable[object], last: str = " and ") -> str:
    """Such as "1, 2 and 3"."""
    return "".join(joined(([str(item)] for item in items), last))


def size_words(size: Iterable[object]) -> Formula:
    return Formula("×".join(map(str, size)).replace("-", MINUS))


def formulas(items: Iterable[object]) -> list[Phrase]:
    return [[Formula(item)] for item in items]


def any_number(numbers: Iterable[int]) -> Phrase:
    return joined(formulas(numbers), " or ")


def number_words(numbers: Sequence[int]) -> Phrase:
    """Any of them, as in "1, 4 to 10 or 12"."""
    parts = (joined(formulas(run), " to ") for run in runs(tuple(numbers)))
    return joined(parts, " or ")


def _all_of(clauses: Sequence[Phrase]) -> Phrase:
    """With ", and" between them all, if one might otherwise be read as running on."""
    texts = ["".join(clause) for clause in clauses]
    runs_on = any(re.search(r",| (and|n?or) |divides? [^ ]+$", text) for text in texts[:-1])
    if runs_on or (len(texts) > 2 and "," in texts[-1]):
        return separated(clauses, ", and ")
    return joined(clauses) if clauses else []


def division_words(names: Sequence[Phrase], modulus: int, residues: Sequence[int]) -> Phrase:
    """That each has one of these residues, if parity or divisibility says just that."""
    one, pair = len(names) == 1, len(names) == 2
    if modulus == 2:
        return [*joined(names), " is" if one else " are", _PARITIES[residues[0]]]
    if list(residues) == [0]:
        each = "" if one else "both " if pair else "each of "
        return [Formula(modulus), f" divides {each}", *joined(names)]
    if list(residues) == list(range(1, modulus)):
        none = "does not divide" if one else "divides neither" if pair else "divides none of"
        return [Formula(modulus), f" {none} ", *joined(names, " nor " if pair else " and ")]
    return []


def _residue_clauses(names: Sequence[str], values: Values) -> list[Phrase]:
    if plain := division_words(formulas(names), values.modulus, values.residues):
        return [plain]
    modulus = Formula(values.modulus)
    sign, residues = ("≡", values.residues) if values.lacking is None else ("≢", [values.lacking])
    first, *rest = any_number(residues)
    return [[Formula(f"{name} {sign} {first}"), *rest, " (mod ", modulus, ")"] for name in names]


def _clauses(names: Sequence[str], demand: Values) -> list[Phrase]:
    """That these letters each meet one demand."""
    letters, together = formulas(names), ", ".join(names)
    if len(demand.listed) == 1:
        return [[Formula(f"{' = '.join(names)} = {demand.listed[0]}")]]
    if demand.listed:
        return [[*letter, " is ", *number_words(demand.listed)] for letter in letters]
    if demand.modulus > 1:
        return _residue_clauses(names, demand)
    if len(demand.missing) == 1:
        return [[Formula(f"{together} ≠ {demand.missing[0]}")]]
    if demand.missing:
        is_not = " is not " if len(names) == 1 else " are not "
        return [[*joined(letters), is_not, *number_words(demand.missing)]]
    if demand.most is None:
        return [[Formula(f"{together} ≥ {demand.least}")]]
    if demand.least is None:
        return [[Formula(f"{together} ≤ {demand.most}")]]
    return [[Formula(f"{demand.least} ≤ {name} ≤ {demand.most}")] for name in names]


def _predicates(values: Values, multiple: str = "a multiple") -> Phrase:
    """To follow "one side is"."""
    modulus, parts = Formula(values.modulus), list[Phrase]()
    if values.listed:
        parts.append(number_words(values.listed))
    if values.modulus == 2:
        parts.append([_PARITIES[values.residues[0]].strip()])
    elif values.modulus > 1:
        named = values.residues if values.lacking is None else (values.lacking,)
        residues = any_number(named)
        words = [f"{multiple} of "] if named == (0,) else [*residues, " modulo "]
        parts.append([*["not "] * (values.lacking is not None), *words, modulus])
    bounds = {"at least ": values.least, "at most ": values.most}
    parts += [[words, Formula(bound)] for words, bound in bounds.items() if bound is not None]
    if values.missing:
        parts.append(["not ", *number_words(values.missing)])
    return joined(sorted(parts, key=lambda part: part[0] == "not "))


def _in_some_order(table: Table, alike: Sequence[Values]) -> list[Phrase]:
    """That the letters which are alike have these values between them."""
    names = joined([Formula(table.family.letters[at])] for at in table.alike)
    one = ["one side"] if table.has_sides_alike else ["one of ", *names]
    subjects = [one, ["the other"]] if len(alike) == 2 else [one, ["another"], ["the third"]]
    demanded = [values for values in alike if values != Values()]
    if twice := [values for values in demanded if demanded.count(values) == 2]:
        others = [values for values in demanded if values not in twice]
        two = ["two sides"] if table.has_sides_alike else ["two of ", *names]
        both = [*["at least "] * (not others), *two, " are ", *_predicates(twice[0], "multiples")]
        return [both, *(["the third is ", *_predicates(values)] for values in others)]
    pairs = zip(subjects, demanded, strict=False)
    return [[*subject, " is ", *_predicates(values)] for subject, values in pairs]


def _term_words(table: Table, term: Term) -> Phrase:
    product = "".join(map(str, factors(table.family))).replace("-", MINUS)
    clauses = [c for demand in term.product.demands() for c in _clauses([product], demand)]
    is_unordered = len(table.images(term.letters)) > 1
    if is_unordered:
        clauses += _in_some_order(table, [term.letters[at] for at in table.alike])
    sharing = defaultdict(list)
    for at, (name, values) in enumerate(zip(table.family.letters, term.letters, strict=True)):
        for demand in [] if is_unordered and at in table.alike else values.demands():
            sharing[demand].append(name)
    return _all_of(clauses + [c for d, names in sharing.items() for c in _clauses(names, d)])


def _sizes_words(table: Table, boards: Sequence[tuple[int, ...]]) -> Phrase:
    images = sorted(image for board in boards for image in table.images(board))
    is_short = len(images) <= max(len(boards), _MOST_IMAGES) or not table.has_sides_alike
    sizes = (table.family.size_at(*values) for values in (images if is_short else sorted(boards)))
    any_order = f", with the sides in {'either' if len(table.alike) == 2 else 'any'} order"
    order = [] if is_short else [any_order]
    return ["the size is ", *joined(([size_words(size)] for size in sizes), " or "), *order]


def condition_words(table: Table, terms: Sequence[Term]) -> list[Phrase]:
    """Alternatives, with all single boards in the last. One that always holds is empty."""
    boards = [term.board for term in terms if term.board]
    phrases = [_term_words(table, term) for term in terms if not term.board]
    return phrases + ([_sizes_words(table, boards)] if boards else [])


def conditions(family: Family, families: Iterable[Sizes]) -> list[Phrase]:
    """Alternatives that hold of just these boards. For every board, that is one empty phrase."""
    if not family.letters:
        return [[]]
    table = Table(family, [Fact(sizes, "solved") for sizes in families], by_symmetry=False)
    return condition_words(table, cover(table, table.codes == SOLVED))


def sentence(lead: Phrase, alternatives: Sequence[Phrase], link: str = " if ") -> Paragraph:
    """That the lead is true if one of the alternatives is."""
    if not all(alternatives):
        return Paragraph([*lead, ", whatever the size."])
    if len(alternatives) == 1:
        return Paragraph(ended([*lead, link, *alternatives[0]]))
    return listing([*lead, link, "one of these holds"], alternatives)


def _with_turning(noun: str, turning: str) -> str:
    return f"{noun} ({turning})" if turning else noun


def _needs_drawing(piece: Piece) -> bool:
    """Whether its name leaves its shape, or the way that it must lie, unsaid."""
    return not name_tells_shape(piece) or bool(not piece.rotate and turning_words(piece))


def _piece_words(piece: Piece) -> str:
    """A name of the user's own is left out: it proves nothing, and may even be another piece's."""
    name = shape_words(piece) if _needs_drawing(piece) else piece.name
    if re.fullmatch(r"\d+(x\d+)+", name):
        noun = f"{name.replace('x', '×')} bricks"
    elif "#" in name:
        noun = f"copies of [{name}]"
    else:
        noun = name + "es" if name.endswith("omino") else f"copies of {name}"
    return _with_turning(noun, turning_words(piece))


def _pieces_words(pieces: Sequence[Piece]) -> str:
    all_turn_alike = all(p.rotate and p.reflect == pieces[0].reflect for p in pieces)
    if all_turn_alike and (name := set_name(pieces)):
        return _with_turning(name, max(map(turning_words, pieces)))
    return in_words(dict.fromkeys(map(_piece_words, pieces)))


def tiling_by(family: Family, pieces: str) -> str:
    kind = "fault-free " * (family.fault_free is True) + "tatami " * family.tatami
    one_way = "" if isinstance(family.fault_free, bool) else f" with no {family.fault_free} fault"
    return f"{kind}tiling by {pieces}{one_way}"


def tiling_words(family: Family) -> str:
    """Such as "fault-free tiling by dominoes"."""
    return tiling_by(family, _pieces_words(family.pieces))


def _coordinate(side: Side, at: int) -> str:
    """Of a corner hole. From the far edge it is a sum, such as 2n-1."""
    if at > 0 or not side.letter:
        return str(at if at > 0 else side.times + 1 + at)
    return str(side._replace(offset=side.offset + 1 + at)).strip("()").replace("-", MINUS)


def _corner_words(family: Family) -> str:
    """Nothing, if the holes are not corners that have names."""
    holes, dimensions = family.corner_holes, len(family.sides)
    if any(abs(at) > 1 for hole in holes for at in hole):
        return ""
    if len(holes) == 2**dimensions:
        return f"its {'four' if dimensions == 2 else 'eight'} corners"
    mirrored = all(piece.rotate and piece.reflect for piece in family.pieces)
    if mirrored and len(holes) == 2 and all(a != b for a, b in zip(*holes, strict=True)):
        return "two opposite corners"
    if dimensions == 3:
        return "a corner cell" * (mirrored and len(holes) == 1)
    return f"its {in_words(_CORNERS[h] for h in holes)} cell{'s' * (len(holes) > 1)}"


def names_cells(family: Family) -> bool:
    """Whether `board_words` gives holes by their coordinates."""
    return bool(family.corner_holes) and not _corner_words(family)


def _hole_words(family: Family) -> Phrase:
    if family.anywhere:
        return ["one cell" if family.anywhere == 1 else "two cells"]
    if not names_cells(family):
        return [_corner_words(family)]
    cells = (", ".join(map(_coordinate, family.sides, hole)) for hole in family.corner_holes)
    names: list[Phrase] = [[Formula(f"({cell})")] for cell in dict.fromkeys(cells)]
    return [f"the cell{'s' * (len(names) > 1)} ", *joined(names)]


def board_words(family: Family) -> Phrase:
    """Such as "m×n board without two opposite corners"."""
    board = [size_words(family.sides), f" {board_noun(family.surface, len(family.sides))}"]
    return [*board, " without ", *_hole_words(family)] if family.has_holes else board


def subject_words(family: Family) -> Phrase:
    """The start of a theorem. It says where each letter starts, unless that is at 1."""
    sharing = defaultdict(list)
    for letter, least in zip(family.letters, family.least_values, strict=True):
        if least != 1:
            sharing[least].append(letter)
    if not sharing:
        return ["The ", *board_words(family)]
    bounds = formulas(f"{', '.join(names)} ≥ {least}" for least, names in sharing.items())
    return ["For ", *joined(bounds), ", the ", *board_words(family)]


def cell_words(cell: Sequence[object]) -> Formula:
    return Formula(f"[{', '.join(map(str, cell))}]")


def slab(axis: int, count: int = 1) -> str:
    """Such as "row" or "columns"."""
    return AXES[axis] if count > 1 else AXES[axis].removesuffix("s")
