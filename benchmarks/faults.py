"""Kills the real `simmer run` process at random moments, and checks that nothing was lost.

python -m benchmarks.faults --kills 50
"""

import asyncio
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bot.cli.terminal import progress
from tests.standin.kills import survive
from tests.standin.server import StandIn


async def _run(folder: Path, kills: int, seed: int) -> bool:
    async with StandIn() as discord:
        with progress() as bar:
            task = bar.add_task("Killing", total=kills)
            expected, found = await survive(discord, folder, kills, seed, lambda: bar.advance(task))
    print(f"{'':<26}{'expected':>9}{'found':>9}")
    for name, figure in asdict(expected).items():
        print(f"{name.replace('_', ' '):<26}{figure!s:>9}{getattr(found, name)!s:>9}")
    return bool(found == expected)


def main(kills: Annotated[int, typer.Option(min=1, max=500)] = 50, seed: int = 0) -> None:
    """Send SIGKILL during start-up, catching up, scoring and posting. Any loss exits 1."""
    with TemporaryDirectory() as scratch:
        if not asyncio.run(_run(Path(scratch), kills, seed)):
            raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
