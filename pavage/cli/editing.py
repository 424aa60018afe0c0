"""`open`."""

from __future__ import annotations

import click


@click.command("open")
@click.argument("spec", required=False)
@click.option("--port", default=0, metavar="N", help="The port to use. 0 is any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def open_command(spec: str | None, port: int, no_browser: bool) -> None:
    """Draw and solve a problem in your browser.

    The page is served on this machine only, and saves only in the current folder. Its address is
    the first line of output. SPEC is a file, a bundled example or a puzz.link address.
    """
    from pavage.editor.server import open_editor  # late, since `pavage --help` imports this file

    open_editor(spec, port=port, browser=not no_browser)
