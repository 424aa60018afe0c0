"""Words at the end of each lane of clues, which say what its numbers count."""

from __future__ import annotations

from pavage.render.palette import INK
from pavage.render.scene import LETTER_WIDTH, Label, Lane, Scene

_SIZE, _LEADING = 0.28, 0.38  # in cells
_CLEAR_OF_A_CLUE, _CLEAR_OF_THE_BOARD, _LEADER_WIDTH = 0.42, 0.6, 0.025


def _counted(lane: Lane) -> str:
    """A label of one character is a mark."""
    return f"number of {lane.label}" if len(lane.label) == 1 else lane.label or "covered cells"


def _write(scene: Scene, x: float, y: float, text: str) -> None:
    scene.label(x, y, text, _SIZE, anchor="start")
    scene.width = max(scene.width, x + LETTER_WIDTH * _SIZE * len(text))


def label_lanes(scene: Scene) -> None:
    """Those of columns on the right, and those of rows above all else, at the end of a leader."""
    top = min((lane.first[1] for lane in scene.lanes), default=0) - _CLEAR_OF_THE_BOARD
    for lane in scene.lanes:  # from the board outwards, so no leader crosses a label
        if lane.axis == 0:
            (x, y), top = lane.first, top - _LEADING
            leader = [[x, y - _CLEAR_OF_A_CLUE, x, top], [x, top, x + _SIZE / 2, top]]
            scene.strokes(leader, INK, _LEADER_WIDTH)
            _write(scene, x + _SIZE, top, f"{_counted(lane)} in each row")
        else:
            x, y = lane.last[0] + _CLEAR_OF_A_CLUE, lane.last[1]
            scene.strokes([[x, y, x + _SIZE, y]], INK, _LEADER_WIDTH)
            for away, text in ((-1, _counted(lane)), (1, "in each column")):
                _write(scene, x + 1.5 * _SIZE, y + away * 0.55 * _SIZE, text)


def headroom(scene: Scene) -> float:
    """How far its labels reach above its top."""
    return max([0, *(_SIZE - part.y for part in scene.parts if isinstance(part, Label))])
