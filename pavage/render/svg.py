"""A Scene as SVG."""

from __future__ import annotations

import base64
import io
from html import escape

from pavage.render.scene import Boxes, Discs, Figure, Label, Polygons, Raster, Scene, Strokes
from pavage.render.words import printable


def _element(figure: Figure, scale: float) -> str:
    match figure:
        case Boxes(boxes, colour):
            path = "".join(
                f"M{x:g} {y:g}h{w:g}v{h:g}h{-w:g}z" for x, y, w, h in (boxes * scale).tolist()
            )
            return f'<path d="{path}" fill="{colour}" shape-rendering="crispEdges"/>'
        case Strokes(segments, colour, width):
            path = "".join(
                "M{:g} {:g}L{:g} {:g}".format(*ends) for ends in (segments * scale).tolist()
            )
            return f'<path d="{path}" stroke="{colour}" stroke-width="{width * scale:g}"/>'
        case Discs(centres, colour, radius):
            circles = "".join(
                f'<circle cx="{x:g}" cy="{y:g}" r="{radius * scale:g}"/>'
                for x, y in (centres * scale).tolist()
            )
            return f'<g fill="{colour}">{circles}</g>'
        case Polygons(corners, colour):
            outline = "M" + " ".join(["%g %g"] * corners.shape[1]) + "z"
            path = outline * len(corners) % tuple((corners * scale).round(2).ravel().tolist())
            return f'<path d="{path}" fill="{colour}"/>'
        case Label(x, y, text, size, colour, anchor, bold):
            weight = ' font-weight="bold"' if bold else ""
            return (
                f'<text x="{x * scale:g}" y="{(y + 0.35 * size) * scale:g}" fill="{colour}" '
                f'font-size="{size * scale:g}" text-anchor="{anchor}"{weight}>'
                f"{escape(text)}</text>"
            )
        case Raster(box, pixels):
            from matplotlib.image import imsave

            imsave(png := io.BytesIO(), pixels, format="png", metadata={"Software": "Pavage"})
            place = 'x="{:g}" y="{:g}" width="{:g}" height="{:g}"'.format(*(v * scale for v in box))
            data = base64.b64encode(png.getvalue()).decode()
            return (
                f'<image {place} image-rendering="pixelated" href="data:image/png;base64,{data}"/>'
            )


def to_svg(scene: Scene) -> str:
    width, height = round(scene.width * scene.scale), round(scene.height * scene.scale)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" '
            'stroke-linecap="round" role="img">',
            f"<title>{escape(printable(scene.title))}</title>",
            '<rect width="100%" height="100%" fill="#ffffff"/>',
            *(_element(figure, scene.scale) for figure in scene.figures),
            "</svg>\n",
        ]
    )
