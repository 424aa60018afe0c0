"""A puzzle with hidden numbers in steps: the easiest rule first, and then assumptions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from pavage.dominosa.hidden.options import Deduction, Options, State, members
from pavage.dominosa.names import Places, series
from pavage.dominosa.steps import Step, sentence
from pavage.errors import require
from pavage.geometry import Board, Solution
from pavage.spec.numbers import UNKNOWN

_MOST_LOOKS = 6_000_000  # at an item, in all assumptions together; that takes some seconds
_COMPARED = 5  # refutable assumptions, of which the shortest is shown
_TRIVIAL = ("only-partner", "only-place", "only-domino")


class HiddenExplainer(Places):
    def __init__(self, board: Board, solutions: Sequence[Solution]) -> None:
        """`solutions` are the puzzle's first two. They keep assumptions away from what is true."""
        super().__init__(board)
        self.options = options = Options(board)
        self.solutions = [options.used_by(solution) for solution in solutions]
        self.true = 0
        for used in self.solutions:
            self.true |= used
        self.state = State(options, (1 << len(options.all)) - 1, set(), list(options.given))
        self.looks = 0
        for tile in board.spec.given:
            if len(ways := board.placements.find(tile)) == 1:
                chosen = options.of_placement[ways[0]]
                dead = options.barred_by_each(chosen, self.state.live)
                self.state.apply(Deduction("given", 0, dead, ways[0]))

    def _numbered(self, cell: int) -> str:
        number = self.state.shown[cell]
        return f"the {'?' if number == UNKNOWN else number} at {self.cell(cell)}"

    def _domino(self, item: int) -> str:
        return "{}-{}".format(*self.options.dominoes[item - self.options.cells])

    def _placements(self, chosen: int) -> list[int]:
        return sorted({self.options.all[index].placement for index in members(chosen)})

    def _named_at(self, placement: int, chosen: int, live: int) -> Iterator[str]:
        """Some of a placement's live options. A way round is named only where it matters."""
        options, place = self.options, self.place(placement)
        staying = options.of_placement[placement] & live & ~chosen
        named = [options.all[index] for index in members(options.of_placement[placement] & chosen)]
        dominoes = {option.domino for option in named}
        others = {options.all[index].domino for index in members(staying)}
        if len(dominoes) > 1 and not others:
            yield f"any domino at {place}"
        elif len(dominoes) > 1 and len(others) == 1 and not dominoes & others:
            yield f"all but {self._domino(*others)} at {place}"
        else:
            for option in named:
                way = f" with its {option.numbers[0]} at {self.cell(option.cells[0])}"
                yield f"{self._domino(option.domino)} at {place}{way * (option.domino in others)}"

    def _named(self, chosen: int, live: int) -> str:
        names = (self._named_at(placement, chosen, live) for placement in self._placements(chosen))
        return series(dict.fromkeys(chain.from_iterable(names)))

    def _text(self, state: State, deduction: Deduction) -> str:
        (rule, item, dead, _), options = deduction, self.options
        ruled_out = self._named(dead, state.live)
        if rule == "number-count":
            return f"every {item} of the set is in view, so no ? is {item}"
        subject = self._numbered(item) if item < options.cells else self._domino(item)
        if rule == "contradiction":
            is_cell = item < options.cells
            return (
                f"{subject} has no domino left"
                if is_cell
                else f"there is no place left for {subject}"
            )
        left = state.left(item)
        places, first = self.places(self._placements(left), "or"), options.first(left).domino
        domino = "a domino" if left & ~options.of_item[first] else self._domino(first)
        return {
            "only-partner": f"{subject} has one partner left, so {domino} is at {places}",
            "only-place": f"the only place left for {subject} is {places}",
            "only-domino": f"the tile at {places} can only be {domino}, so that is nowhere else",
            "same-domino": f"{subject} is part of {domino} whether that lies at {places}. "
            f"That rules out {ruled_out}",
            "blocks-domino": f"{subject} must be at {places}. That rules out {ruled_out}, which "
            "would leave it no room",
            "blocks-cell": f"{subject} needs a domino. That rules out {ruled_out}, which would "
            "leave it none",
        }[rule]

    def _applied(self, state: State, deduction: Deduction, text: str) -> Step:
        before, placed = state.live, [] if deduction.placed is None else [deduction.placed]
        state.apply(deduction)
        touched = self._placements(before & deduction.dead)
        removed = [p for p in touched if not self.options.of_placement[p] & state.live]
        return Step(deduction.rule, sentence(text), placed=placed, removed=removed)

    def _step(self, state: State, deduction: Deduction) -> Step:
        rule, item = deduction.rule, deduction.item
        step = self._applied(state, deduction, self._text(state, deduction))
        if rule == "number-count":
            cells = [cell for cell, number in enumerate(state.shown) if number == item]
            return step._replace(grounds=cells, level="basic")
        if rule == "contradiction":
            return step._replace(grounds=[item])
        using = [] if step.placed else self._placements(state.left(item))
        level = "trivial" if rule in _TRIVIAL else "basic"
        return step._replace(grounds=[item], using=using, level=level)

    def _revealing(self, step: Step, cells: Sequence[int]) -> Step:
        """The step, with the numbers that these cells are now known to show."""
        state, hidden = self.state, [cell for cell in cells if self.state.shown[cell] == UNKNOWN]
        found = {cell: n for cell in hidden if (n := state.only_number(cell)) is not None}
        if not found:
            return step
        for cell, number in found.items():
            state.shown[cell] = number
        told = series(f"{self.cell(cell)} is {number}" for cell, number in found.items())
        return step._replace(text=f"{step.text} So {told}.", numbers=tuple(found.items()))

    def _only_number(self) -> Step | None:
        state = self.state
        for cell, shown in enumerate(state.shown):
            if shown == UNKNOWN and state.only_number(cell) is not None:
                text = f"Whatever can still lie on {self.cell(cell)} puts the same number there."
                using = self._placements(state.left(cell))
                step = Step("only-number", text, [cell], using, level="trivial")
                return self._revealing(step, [cell])
        return None

    def _supposing(self, chosen: int) -> Deduction:
        dead = self.options.barred_by_each(chosen, self.state.live)
        return Deduction("suppose", 0, dead, self.options.first(chosen).placement)

    def _refutation(self, chosen: int, basic: bool) -> list[Deduction] | None:
        """The deductions that a contradiction needs, if supposing these options leads to one."""
        state, made = self.state.copy(), []
        state.apply(self._supposing(chosen))
        while deduction := state.find(basic):
            self.looks += len(self.options.of_item) * (1 + basic)
            made.append(deduction)
            if deduction.rule == "contradiction":
                needed, wanted = list[Deduction](), 0
                for earlier in reversed(made):
                    if not needed or earlier.dead & wanted:
                        needed.append(earlier)
                        wanted |= self.options.of_item[earlier.item]
                return needed[::-1]
            state.apply(deduction)
        return None

    def _doubtful(self) -> list[int]:
        """Whole placements first, and then single options; those with fewest rivals first."""
        options, state = self.options, self.state

        def rivals(chosen: int) -> int:
            option = options.first(chosen)
            return min(state.left(item).bit_count() for item in (*option.cells, option.domino))

        whole = [here & state.live for here in options.of_placement if not here & self.true]
        single = [1 << index for index in members(state.live & ~self.true)]
        return list(
            dict.fromkeys(sorted(filter(None, whole), key=rivals) + sorted(single, key=rivals))
        )

    def _assumption(self) -> Step | None:
        doubtful, refuted = self._doubtful(), list[tuple[int, list[Deduction]]]()
        for basic in (False, True):
            for chosen in doubtful:
                if self.looks > _MOST_LOOKS or len(refuted) == _COMPARED:
                    break
                if refutation := self._refutation(chosen, basic):
                    refuted.append((chosen, refutation))
            if refuted:
                break
        else:
            return None
        chosen, refutation = min(refuted, key=lambda found: len(found[1]))
        name, state = self._named(chosen, self.state.live), self.state.copy()
        inner = [
            self._applied(state, self._supposing(chosen), f"suppose {name.replace('any', 'a')}")
        ]
        inner += (self._step(state, deduction) for deduction in refutation)
        text = f"{name} leads to a contradiction, and is ruled out"
        step = self._applied(self.state, Deduction("assumption", 0, chosen), text)
        return step._replace(level="beyond", inner=inner)

    def _ending(self) -> Step:
        """Where the rules and assumptions give out."""
        if len(self.solutions) > 1:
            first, second = self.solutions
            one, other = (self._named(a & ~b, a | b) for a, b in ((first, second), (second, first)))
            text = "The puzzle has several solutions, so reasoning cannot finish it. "
            text += f"One has {one}; another has {other}."
            return Step("ambiguous", text, using=self._placements(first ^ second))
        text = "the rules give out here, and no simple assumption was found to fail. A search "
        if not self.solutions:
            return Step(
                "search", sentence(text + "shows that there is no solution"), level="beyond"
            )
        placed = [p for p in self._placements(self.true) if p not in self.state.laid]
        text += "finds the rest, and no second way"
        step = self._applied(self.state, Deduction("search", 0, ~self.true), text)
        return self._revealing(
            step._replace(placed=placed, level="beyond"), range(self.options.cells)
        )

    def _next_step(self) -> Step | None:
        state = self.state
        if not state.find_contradiction() and (step := self._only_number()):
            return step
        if not (deduction := state.find()):
            return self._assumption()
        step = self._step(state, deduction)
        if deduction.rule in _TRIVIAL:
            cells = self.options.first(state.left(deduction.item)).cells
            step = self._revealing(step, cells)
        return step

    def steps(self) -> Iterator[Step]:
        """To the solution, to a contradiction, or as far as several solutions agree."""
        state = self.state
        while (
            2 * len(state.laid) < len(state.shown)
            or UNKNOWN in state.shown
            or state.live != self.true
        ):
            if (step := self._next_step()) is None:
                yield self._ending()
                return
            require(not self.true & ~state.live, "a step ruled out a solution")
            yield step
            if step.rule == "contradiction":
                return
