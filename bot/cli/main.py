"""The entry point: registers the commands, and turns a mendable fault into one sentence."""

import sys
from importlib import import_module
from importlib.metadata import version
from io import TextIOWrapper
from pkgutil import iter_modules
from typing import Annotated

import typer

from bot.cli import commands
from bot.cli.terminal import err, plain
from models.errors import SimmerError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    # Rich tracebacks can show local variables, which hold the token and members' text.
    pretty_exceptions_enable=False,
)
for name in (found.name for found in iter_modules(commands.__path__)):
    module = import_module(f"{commands.__name__}.{name}")
    if hasattr(module, "app"):
        app.add_typer(module.app, name=name)
    else:
        app.command()(getattr(module, name))


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"simmer {version('simmer-bot')}")
        raise typer.Exit


@app.callback()
def _simmer(
    _version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Simmer tells a Discord server's moderators when talk is escalating."""


def main() -> None:
    """Run the command line."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="simmer")
    except SimmerError as error:
        err.print(plain(str(error), "red"), soft_wrap=True)
        raise SystemExit(1) from None
