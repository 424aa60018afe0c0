"""`pieces`."""

from __future__ import annotations

import json

import click

from pavage.api.piece_lists import described, draw_piece_list, list_title, read_piece_list
from pavage.cli.common import force_option, json_option
from pavage.errors import BadInput
from pavage.render.piece_text import pieces_text


@click.command("pieces")
@click.argument("spec", metavar="SPEC_OR_NAME")
@click.option("--grid", metavar="NAME", help="square, triangular, hexagonal or cubic.")
@click.option("-o", "--picture", metavar="FILE", help="Save a picture: .svg, .png, .pdf or .tex.")
@click.option("--mono", is_flag=True, help="A picture in black and white.")
@json_option
@force_option
def pieces_command(
    spec: str, grid: str | None, picture: str | None, mono: bool, as_json: bool, force: bool
) -> None:
    """List and draw pieces, with their names.

    SPEC_OR_NAME is a spec, a name such as `heptiamonds` or `hexomino-7`, or any value of `pieces`
    in brackets, such as '{polyforms: 1..4}'. A name implies its grid.
    """
    if mono and not picture:
        raise BadInput("--mono is for a picture; add --picture FILE")
    found = read_piece_list(spec, grid)
    if picture:
        draw_piece_list(found, picture, mono, force)
    if as_json:
        print(json.dumps({"pieces": list(map(described, found))}))
    else:
        print(f"{list_title(found)}\n\n{pieces_text(found)}")
