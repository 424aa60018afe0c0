"""The `pavage` command."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

from pavage import __version__
from pavage.cli.streams import protect_streams, show_status
from pavage.errors import BadInput, CheckFailed, SolverFailed
from pavage.processes import set_own_default, watchdog

# Command -> the module that defines it. Only the one that runs is imported.
COMMANDS = {
    "open": "editing",
    "solve": "solving",
    "prove": "solving",
    "classify": "classifying",
    "verdict": "classifying",
    "plane": "planes",
    "verify": "verifying",
    "bundle": "verifying",
    "batch": "studies",
    "compare": "studies",
    "report": "studies",
    "count": "counting",
    "enumerate": "counting",
    "sample": "counting",
    "sequence": "sequences",
    "explain": "puzzles",
    "generate": "puzzles",
    "sheet": "puzzles",
    "export": "files",
    "decode": "files",
    "draw": "files",
    "pieces": "piece_lists",
    "backends": "about",
    "examples": "about",
    "schema": "about",
    "compile": "about",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"pavage.cli.{COMMANDS[cmd_name]}"), f"{cmd_name}_command"
        )
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="pavage")
def pavage() -> None:
    """Solve, prove, count and compare domino and tiling problems.

    SPEC is a YAML file, `-` for standard input, or the name of a bundled example.
    """


def _run() -> int:
    """The exit status: 0 an answer, 1 a failed check, 2 bad input, 3 no answer, 130 interrupted."""
    try:
        status = pavage.main(prog_name="pavage", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return 2
    except (click.Abort, KeyboardInterrupt):
        click.echo("pavage: interrupted", err=True)
        return 130
    except (BadInput, CheckFailed, SolverFailed, OSError, MemoryError) as error:
        click.echo(f"pavage: {str(error) or 'out of memory'}", err=True)
        if os.environ.get("PAVAGE_DEBUG"):
            raise
        if isinstance(error, BadInput | OSError):
            return 2
        return 3 if isinstance(error, MemoryError) else 1
    return int(status or 0)


def _leave(status: int) -> None:
    """Ends the process without freeing each module and object first, which takes milliseconds."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)


def main() -> NoReturn:
    # Starting NumPy's linear algebra threads takes longer than solving a small board.
    set_own_default("OPENBLAS_NUM_THREADS", "1")
    protect_streams()
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    watchdog.show_status = show_status
    status = 1  # if an error gets through
    atexit.register(lambda: _leave(status))  # being the first, it runs after every other handler
    status = _run()
    sys.exit(status)
