"""The parts of a proof that are about holes anywhere: its cases, and its lemmas' claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import lcm, prod

from pavage.kernel.families.spacing import Motion, Order, Spacing
from pavage.questions.classify.facts import AXES, Sides
from pavage.questions.classify.motions import kept_motions
from pavage.questions.classify.words.phrases import (
    MINUS,
    in_words,
    joined,
    sentence,
    size_words,
    slab,
)
from pavage.questions.classify.words.sizes.conditions import conditions
from pavage.render.theorem import colourings
from pavage.render.theorem.blocks import (
    Block,
    Folded,
    Formula,
    Heading,
    Link,
    Paragraph,
    Phrase,
    Table,
    lemma_link,
)
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.motions import ADDRESS, motion_words
from pavage.render.theorem.place_kinds import Kind, Kinds, TooManyKinds, moved_order
from pavage.render.theorem.size_formulas import any_of, without

_BEFORE = ("above", "left of", "in an earlier layer than")
_AFTER = ("below", "right of", "in a later layer than")
_NAMES = "RCL"  # of the kinds of each axis
_TABLE_WIDTH, _OPEN_ENTRIES, _MOST_ENTRIES = 12, 500, 6_000


def _lengths(lengths: Sides) -> Formula:
    first, step = lengths
    return Formula(f"{first}, {first + step}, …" if step else first)


def _gap_terms(proof: Proof) -> Paragraph:
    others = "Column gaps are counted from the left"
    others += ", and layer gaps from the first layer." if len(proof.boards.axes) == 3 else "."
    if proof.family.anywhere == 1:
        rows = (
            "The hole's row leaves two row gaps: the number of rows above it, and the number "
            "below. So the number of the hole's row is one more than the first gap."
        )
        fixed, example = "The gaps fix", Spacing.of((8, 8), [(2, 5)])
    else:
        rows = (
            "The rows that have a hole part the other rows into row gaps, counted from the top. "
            "There are three, or two if the holes share a row, and a gap may have 0 rows. So the "
            "number of a hole's row is the sum of the gaps above it, plus 1 for each such gap."
        )
        fixed = "The gaps, with the order in which the holes lie, fix"
        example = Spacing.of((8, 8), [(2, 5), (3, 7)])
    flat = [f" For example, {_spacing_text(example)}."] * (len(proof.boards.axes) == 2)
    lists = [" A list such as ", _lengths(Sides(2, 3)), " goes on for ever in equal steps, and "]
    return Paragraph(
        [
            f"{rows} {others} {fixed} the board.",
            *flat,
            *lists,
            "each gap takes its length from its own list, whatever the others take.",
        ]
    )


def _spacing_text(board: Spacing) -> str:
    rows, columns = (in_words(g.first for g in gaps) for gaps in board.gaps)
    return f"{''.join(_one_board(board))} has the row gaps {rows}, and the column gaps {columns}"


def _one_board(board: Spacing) -> Phrase:
    return [size_words(board.size), *without(board.holes)]


def _order_words(order: Order) -> str:
    pairs = list(enumerate(zip(*order, strict=True)))
    shared = [f"a {slab(axis)}" for axis, (a, b) in pairs if a == b]
    ways = [(_BEFORE if a < b else _AFTER)[axis] for axis, (a, b) in pairs if a != b]
    facts = [f"the holes share {in_words(shared)}"] if shared else []
    facts += [f"one hole is {in_words(ways)} the other"] * (len(ways) > 1)
    return ", and ".join(facts)


def _spacing_words(spacing: Spacing) -> Phrase:
    if spacing.is_one_board:
        return ["the board is ", *_one_board(spacing)]
    parts: list[Phrase] = [[_order_words(spacing.order)]] if len(spacing.order) > 1 else []
    for axis, gaps in enumerate(spacing.gaps):
        lists: list[Phrase] = [
            [Formula(f"({_lengths(gap)})" if gap.step else gap.first)] for gap in gaps
        ]
        parts.append([f"the {slab(axis)} gaps are ", *joined(lists)])
    return joined(parts, ", and ")


def claim(proof: Proof, lemma: Lemma) -> list[Paragraph]:
    """What a lemma says."""
    lead, spacings = lemma.verdict, proof.spacings(lemma)
    if not spacings:
        wherever = "the hole is" if proof.family.anywhere == 1 else "the holes are"
        lead += f", wherever {wherever},"
        if proof.family.is_tied or not proof.family.letters:
            return [Paragraph([lead, " at the size ", *any_of(proof.family, lemma.families), "."])]
        return [sentence([lead], conditions(proof.family, lemma.families))]
    if lemma.kind == "colouring":
        return colourings.claim(proof, lemma)
    return [sentence([lead], list(map(_spacing_words, spacings)))]


def _kinds_table(name: str, slabs: str, kinds: Sequence[Kind]) -> Table:
    gaps = max(len(kind.gaps) for kind in kinds)
    head = ["Kind", slabs, *(f"Gap {gap + 1}" for gap in range(gaps))]
    rows: list[list[Phrase]] = []
    for at, kind in enumerate(kinds, 1):
        lengths: list[str] = [*map(_lengths, kind.gaps)] or ["any"] * gaps
        rows.append([[words] for words in (f"{name}{at}", _lengths(kind.sides), *lengths)])
    return Table([[words] for words in head], rows)


def _entry(kinds: Kinds, chosen: Sequence[Kind]) -> Phrase:
    lemma = kinds.entry(chosen)
    if isinstance(lemma, bool):
        return ["?" * lemma]
    sign = "+" if lemma.status == "solved" else MINUS
    return [Link(f"{sign}{lemma.number}", lemma_link(lemma.number).address)]


def _blocks_of_columns(entries: Sequence[Sequence[Phrase]]) -> list[list[int]]:
    """Few enough for a page. Those that have entries in one row stay together if they can."""
    linked: list[set[int]] = []
    for row in entries:
        own = {at for at, entry in enumerate(row) if entry[0]}
        apart = [each for each in linked if own.isdisjoint(each)]
        linked = [*apart, own.union(*(each for each in linked if each not in apart))]
    found: list[list[int]] = [[]]
    for columns in sorted(map(sorted, filter(None, linked))):
        for start in range(0, len(columns), _TABLE_WIDTH):
            part = columns[start : start + _TABLE_WIDTH]
            found += [[]] * (len(found[-1]) + len(part) > _TABLE_WIDTH)
            found[-1] += part
    return found


def _lemma_tables(kinds: Kinds) -> Iterator[Table]:
    """The last axis runs along the top."""
    *slow, last = kinds.kinds
    if prod(map(len, kinds.kinds)) > _MOST_ENTRIES:
        raise TooManyKinds
    numbers = product(*(range(1, len(each) + 1) for each in slow))
    names = [" ".join(map("{}{}".format, _NAMES, each)) for each in numbers]
    entries = [[_entry(kinds, [*others, kind]) for kind in last] for others in product(*slow)]
    for columns in _blocks_of_columns(entries):
        rows = (
            [[name], *(row[at] for at in columns)] for name, row in zip(names, entries, strict=True)
        )
        head = [[""], *([f"{_NAMES[len(slow)]}{at + 1}"] for at in columns)]
        yield Table(head, [row for row in rows if any(entry[0] for entry in row[1:])])


def _by_table(kinds: Kinds) -> list[Block]:
    blocks, tables = list[Block](), list(_lemma_tables(kinds))
    for axis, each in enumerate(kinds.kinds):
        lead, name = f"The {slab(axis)} gaps are of one of", _NAMES[axis]
        if mirror := kinds.mirrors.get(axis):
            lead = f"If need be, take the board {motion_words(mirror)}. Then t{lead[1:]}"
        if axis and each == kinds.kinds[0]:
            blocks.append(
                Paragraph([f"{lead} the same kinds, with {name} in place of {_NAMES[0]}."])
            )
        else:
            blocks.append(Paragraph([f"{lead} these kinds."]))
            blocks.append(_kinds_table(name, AXES[axis].capitalize(), each))
    blocks += [Paragraph(["The kinds give the lemma:"]), *tables]
    is_short = sum(len(table.head) * len(table.rows) for table in tables) <= _OPEN_ENTRIES
    return blocks if is_short else [Folded(["The kinds and their lemmas"], blocks)]


def _by_shortening(proof: Proof) -> Paragraph:
    spacings = [spacing for lemma in proof.lemmas for spacing in proof.spacings(lemma)]
    named = [gap for spacing in spacings for gaps in spacing.gaps for gap in gaps]
    named += [sides for lemma in proof.lemmas for sizes in lemma.families for sides in sizes]
    period = lcm(*(each.step or 1 for each in named))
    long = max((each.first for each in named), default=0) + 1 + period
    return Paragraph(
        [
            f"These boards are of too many kinds for a table. A gap of {long} or more can be "
            f"shortened by {period} without changing which lemmas apply, so finitely many boards "
            "stand for all. “pavage verify” looks each of those up among the lemmas and their "
            "images."
        ]
    )


def _orders(proof: Proof, motions: Sequence[Motion]) -> list[Order]:
    """Those that some board has, and one of each that the motions make alike."""
    every, found = proof.boards.every, list[Order]()
    for order in proof.boards.orders:
        lines = map(max, zip(*order, strict=True))
        fits = all(sides.step or sides.first >= at for sides, at in zip(every, lines, strict=True))
        if fits and all(moved_order(order, motion) not in found for motion in motions):
            found.append(order)
    return found


def _keeps_shape(proof: Proof, motion: Motion) -> bool:
    boards = proof.boards
    ties = sorted(tuple(sorted(motion.axes[axis] for axis in tied)) for tied in boards.ties)
    return motion.of_family(boards.every) == boards.every and ties == sorted(boards.ties)


def cases(proof: Proof) -> Iterator[Block]:
    """Every board, with the lemma that decides it."""
    motions = kept_motions(proof.boards)
    orders = _orders(proof, [motion for motion in motions if _keeps_shape(proof, motion)])
    yield _gap_terms(proof)
    words = [
        "The tables below lead from a board's gaps to its lemma. Each entry is the number of a "
        f"lemma, with + if there is such a tiling, and {MINUS} if there is none."
    ]
    if len(motions) > 1:
        words += [" The lemma may be about the board ", Link("turned or mirrored", ADDRESS), "."]
    if proof.family.is_tied:
        words += [" An entry is blank if its kinds make no board of this shape."]
    words += [" A question mark is left open."] * any(f.status == "unknown" for f in proof.facts)
    if len(orders) > 1:
        turned = ", up to turns and mirrors" * (len(motions) > 1)
        words += [f" The holes can lie in {len(orders)} orders{turned}."]
    yield Paragraph(words)
    for order in orders:
        if len(order) > 1:
            yield Heading(_order_words(order).capitalize(), is_minor=True)
        try:
            yield from _by_table(Kinds(proof, order, motions))
        except TooManyKinds:
            yield _by_shortening(proof)
