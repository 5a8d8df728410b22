"""`simmer train`: rebuilds the shipped model, or fits one of the papers'."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import out as results
from models.extras import require_extra

app = typer.Typer()


@app.callback(invoke_without_command=True)
def train(
    context: typer.Context,
    data: Annotated[
        Path, typer.Option(help="The public data, laid out as docs/training.md describes.")
    ] = Path("../shared/data"),
    out: Annotated[Path, typer.Option(help="Where the model folder goes.")] = Path("runs/model"),
    work: Annotated[
        Path, typer.Option(help="Checkpoints. Run again with the same folder to resume.")
    ] = Path("runs/checkpoints"),
) -> None:
    """Rebuild the shipped model from public data, or train one of the papers' models."""
    require_extra("papers", "Training")
    if context.invoked_subcommand:
        return
    from models.training.recipe import Recipe

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("models").setLevel(logging.INFO)
    Recipe(data, work).run(out)
    results.print(f"The model is in {out}. To use it, set `model` under [scorer] in config.toml.")
