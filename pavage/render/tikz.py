"""A Scene as a TikZ picture, to `\\input` in a document that loads the tikz package."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import starmap

from pavage.errors import BadInput
from pavage.render.latex import latex_text
from pavage.render.scene import Boxes, Discs, Figure, Label, Polygons, Raster, Scene, Strokes

_POINTS_PER_PIXEL = 0.6  # which sets captions at about 8 points
_TEXT_WIDTH, _TEXT_HEIGHT = 340, 520  # points; within the page of the article class
_LARGEST_NUMBER = 16_383  # that TeX can calculate with
_FONT_POINTS = 10  # a size that every font has; nodes scale it
_PATH_PARTS = 6  # in one path and line, since TeX's time grows with the square of a path's length
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def _point(x: float, y: float) -> str:
    return f"({round(x, 3):g},{round(y, 3):g})"


def _paths(command: str, parts: list[str]) -> Iterator[str]:
    for first in range(0, len(parts), _PATH_PARTS):
        yield f"{command} {' '.join(parts[first : first + _PATH_PARTS])};"


def _colour_name(colour: str) -> str:
    return f"pavage{colour[1:].upper()}"


def _commands(figure: Figure, unit: float) -> Iterator[str]:
    """`unit` is the side of a cell in points."""
    if isinstance(figure, Raster):
        raise BadInput("TikZ cannot hold so many cells; save a .pdf instead")
    colour = _colour_name(figure.colour)
    match figure:
        case Boxes(boxes):
            parts = [f"{_point(x, y)} rectangle +{_point(w, h)}" for x, y, w, h in boxes.tolist()]
            yield from _paths(f"\\fill[{colour}]", parts)
        case Strokes(segments, _, width):
            parts = [f"{_point(*ends[:2])} -- {_point(*ends[2:])}" for ends in segments.tolist()]
            yield from _paths(f"\\draw[{colour}, line width={width * unit:.2f}pt]", parts)
        case Discs(centres, _, radius):
            parts = [f"{_point(x, y)} circle ({radius:.3f})" for x, y in centres.tolist()]
            yield from _paths(f"\\fill[{colour}]", parts)
        case Polygons(corners):
            parts = [" -- ".join([*starmap(_point, each), "cycle"]) for each in corners.tolist()]
            yield from _paths(f"\\fill[{colour}]", parts)
        case Label(x, y, text, size, _, anchor, bold):
            style = f"{colour}, anchor={_ANCHORS[anchor]}, scale={size * unit / _FONT_POINTS:.3f}"
            content = "\\bfseries " * bold + latex_text(text)
            yield f"\\node[{style}] at {_point(x, y + 0.35 * size)} {{{content}}};"


def to_tikz(scene: Scene) -> str:
    """It fits the page of an article. `\\resizebox` gives it any other size."""
    if max(scene.width, scene.height) > _LARGEST_NUMBER:
        raise BadInput("this board is too long for TikZ; save a .pdf instead")
    unit = min(
        scene.scale * _POINTS_PER_PIXEL, _TEXT_WIDTH / scene.width, _TEXT_HEIGHT / scene.height
    )
    figures = scene.figures
    commands = [command for figure in figures for command in _commands(figure, unit)]
    colours = sorted({figure.colour for figure in figures if not isinstance(figure, Raster)})
    font = f"\\fontsize{{{_FONT_POINTS}}}{{12}}\\selectfont"
    return "\n".join(
        [
            "% Drawn by Pavage. Needs \\usepackage{tikz}.",
            f"\\begin{{tikzpicture}}[x={unit:.3f}pt, y=-{unit:.3f}pt, line cap=round, "
            f"inner sep=0pt, font={font}]",
            *(f"\\definecolor{{{_colour_name(c)}}}{{HTML}}{{{c[1:].upper()}}}" for c in colours),
            f"\\useasboundingbox (0,0) rectangle {_point(scene.width, scene.height)};",
            *commands,
            "\\end{tikzpicture}%\n",
        ]
    )
