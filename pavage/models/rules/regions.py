"""`regions`: parts of the board, each with its own name, for other rules to use."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pavage.models.overlays import Clues, Marks, Overlay, Regions
from pavage.models.rule import Rule
from pavage.spec.letters import LETTERS, check_fits
from pavage.spec.regions import RegionPicture, picture_off_squares, write_names
from pavage.spec.shapes import Size

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.spec import Spec


class RegionsRule(Rule[Regions]):
    """By themselves regions bar nothing, so no method minds them."""

    key = "regions"
    meaning = "Each cell's region: a picture, rows of words, or a matrix; . is in none."
    schema = LETTERS
    rank = 70
    even_handed = True
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        is_drawn = typed is not None and spec.is_square
        self._picture = RegionPicture(typed, spec.typed_width) if is_drawn else None
        return self._picture.letters.shape if self._picture else None

    def read(self, typed: Any, spec: Spec) -> Regions | None:
        picture, self._picture = self._picture, None
        if typed is None:
            return None
        picture = picture or picture_off_squares(typed, spec)
        letters = check_fits(picture.letters, spec.free)
        return Regions(*picture.numbered(letters, spec.free, spec.typed_confined))

    def written(self, spec: Spec) -> Any:
        return write_names(self.value.labels, self.value.names, spec)

    def features(self, spec: Spec) -> Iterable[str]:
        return ()

    def words(self, spec: Spec) -> list[str]:
        return [f"{len(self.value.names):,} region{'s' * (len(self.value.names) > 1)}"]

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        """Regions that only say where the constraints put their circles need no borders."""
        spec, bare = board.spec, self.value.labels.ravel() >= 0
        if "confined" in spec.rules or (spec.objective and spec.objective.counted):
            return [self.value]
        if constraints := spec.rules.get("constraints"):
            for overlay in constraints.overlays(board, solution):
                if isinstance(overlay, Marks):
                    bare[overlay.cells] = False
                elif not isinstance(overlay, Clues):  # it may speak of a region
                    return [self.value]
        return [self.value] if (bare & board.free).any() else []
