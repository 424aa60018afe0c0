"""One deduction, put into words from what its rule left in WITNESS."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pavage.dominosa import position as rules
from pavage.dominosa.names import Names, series
from pavage.dominosa.table import CHAIN, NONE, TOTALS, WITNESS, WITNESSES, domino_of


class Step(NamedTuple):
    rule: str
    text: str
    grounds: Sequence[int] = ()  # the items whose remaining placements the argument relies on
    using: Sequence[int] = ()  # the placements that it talks about
    placed: Sequence[int] = ()
    removed: Sequence[int] = ()
    level: str | None = None
    inner: Sequence[Step] = ()  # what follows from an assumption
    numbers: Sequence[tuple[int, int]] = ()  # hidden cells, and what they are found to show
    focus: Sequence[int] | None = None  # the cells to mark, where those are not the grounds


def sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


class Narrator(Names):
    """Each rule's method is called just after the rule has removed its placements."""

    def next_step(self) -> Step | None:
        position, before = self.position, self.position.changes
        if (rule := position.step()) == NONE:
            return None
        witness = position.array[WITNESS, : position.t[TOTALS, WITNESSES]].tolist()
        removed = position.removed_since(before)
        tell = {
            rules.ONLY: self._only,
            rules.SAME: self._same_domino,
            rules.BLOCKS: self._blocks,
            rules.DUPLICATE: self._duplicate,
            rules.PAIR: self._duplicate,
            rules.PARITY: self._parity,
            rules.SETS: self._set,
            rules.DOUBLES: self._set_with_double,
            rules.CHAINS: self._chain,
        }[rule]
        step = tell(witness, removed)
        return step._replace(text=sentence(step.text), removed=removed, level=rules.level_of(rule))

    def contradiction(self, item: int) -> Step:
        position = self.position
        if item < position.cells:
            text = f"{self.numbered(item)} has no partner left"
            return Step("contradiction", sentence(text), [item])
        text = f"there is no place left for {self.domino(item)}"
        lost = [p for p in range(position.size) if position.items_of(p)[2] == item]
        return Step("contradiction", sentence(text), [item], using=lost)

    def _options(self, cells: Sequence[int]) -> list[int]:
        return sorted({p for cell in cells for p in self.position.options(cell)})

    def _dominoes_of(self, cells: Sequence[int]) -> list[int]:
        return sorted({self.position.items_of(p)[2] for p in self._options(cells)})

    def _only(self, witness: list[int], removed: list[int]) -> Step:
        (item,) = witness
        (laid,) = self.position.options(item)
        domino, place = self.shown(laid), self.place(laid)
        if item >= self.position.cells:
            text = f"the only place left for {domino} is {place}"
            return Step("only-place", text, witness, placed=[laid])
        text = f"{self.numbered(item)} has one partner left, so {domino} is at {place}"
        return Step("only-partner", text, witness, placed=[laid])

    def _same_domino(self, witness: list[int], removed: list[int]) -> Step:
        ways, domino = self._options(witness), self.shown(removed[0])
        text = (
            f"{self.numbered(witness[0])} is part of {domino} whether that lies at "
            f"{self.places(ways, 'or')}, so {domino} is not at {self.places(removed, 'or')}"
        )
        return Step("same-domino", text, witness, ways)

    def _blocks(self, witness: list[int], removed: list[int]) -> Step:
        ways = self._options(witness)
        text = (
            f"{self.domino(witness[0])} must be at {self.places(ways, 'or')}. That rules out "
            f"{self.tiles(removed)}, which would leave it no room"
        )
        return Step("blocks-domino", text, witness, ways)

    def _duplicate(self, witness: list[int], removed: list[int]) -> Step:
        position, (placement,) = self.position, removed
        taken = set(position.items_of(placement)[:2])
        ways = self._options(witness)
        left = [p for p in ways if not taken & set(position.items_of(p))] or ways
        text = f"{self.shown(placement)} is not at {self.place(placement)}: that would leave "
        if len(witness) == 1:
            text += f"{self.numbered(witness[0])} nothing but a second {self.shown(placement)}"
            return Step("own-duplicate", text, witness, left)
        text += f"{series(map(self.numbered, witness))} each needing its own {self.shown(left[0])}"
        return Step("duplicate-pair", text, witness, left)

    def _region(self, start: int) -> list[int]:
        cells, seen = [start], {start}
        for cell in cells:
            near = {c for p in self.position.options(cell) for c in self.position.items_of(p)[:2]}
            cells += sorted(near - seen)
            seen |= near
        return cells

    def _parity(self, witness: list[int], removed: list[int]) -> Step:
        sides = map(self._region, self.position.items_of(removed[0])[:2])
        region = min((side for side in sides if len(side) % 2 == 0), key=len)
        cut_off = (
            f"{len(region) - 1} cells, an odd number ({series(map(self.cell, sorted(region[1:])))})"
            if len(region) > 2
            else f"the cell {self.cell(region[1])}"
        )
        text = f"{self.shown(removed[0])} is not at {self.place(removed[0])}: that would cut off "
        return Step("parity", text + cut_off, region, focus=region[1:])

    def _few(self, cells: list[int]) -> str:
        dominoes = series(map(self.domino, self._dominoes_of(cells)))
        names = series(map(self.cell, sorted(cells)))
        return f"the {self.number(cells[0])}s at {names} have only {dominoes} between them"

    def _set(self, cells: list[int], removed: list[int]) -> Step:
        text = f"{self._few(cells)}, and need one each. That rules out {self.tiles(removed)}"
        return Step("set", text, cells, self._options(cells))

    def _set_with_double(self, cells: list[int], removed: list[int]) -> Step:
        number = self.number(cells[0]) - self.position.set.first
        double = self.domino(domino_of(self.position.t, number, number))
        if len(self._dominoes_of(cells)) < len(cells):
            need = f"so they need them all, with {double} on two of the cells"
        else:
            need = f"so they cannot do without {double}"
        text = f"{self._few(cells)}, {need}. That rules out {self.tiles(removed)}"
        return Step("set-with-double", text, cells, self._options(cells))

    def _chain(self, witness: list[int], removed: list[int]) -> Step:
        position, (item, chain) = self.position, witness
        labels = position.array[CHAIN, : position.size]
        own, opposite = (np.flatnonzero(labels == c).tolist() for c in (chain, chain ^ 1))
        grounds = sorted({item, *(c for p in own + opposite for c in position.items_of(p)[:2])})
        linked = "cells with two partners left"
        if removed != own:
            pair, domino = position.options(item), self.domino(item)
            text = (
                f"{linked} link two chains, of which one must hold: {self.places(own)}; or "
                f"{self.places(opposite)}. Both have {domino} (at {self.places(pair)}), so it is "
                f"not at {self.places(removed, 'or')}"
            )
            return Step("chain-either-way", text, grounds, own + opposite)
        text = f"{linked} make {self.places(own)} stand or fall together. They fall, since they "
        if item >= position.cells:
            twice = [p for p in own if position.items_of(p)[2] == item]
            text += f"hold {self.domino(item)} more than once (at {self.places(twice)})"
            return Step("chain-duplicate", text, grounds, opposite)
        dominoes = series(map(self.domino, self._dominoes_of([item])))
        text += f"use up {dominoes}, which are all that {self.numbered(item)} can be part of"
        return Step("chain-starves-cell", text, grounds, position.options(item))
