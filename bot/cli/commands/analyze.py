"""`simmer analyze`: one text, sentence by sentence."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Column, Table

from bot.cli.options import AsJson, Config, Engines
from bot.cli.terminal import out, plain
from models.signals import VAD, Signals

if TYPE_CHECKING:
    from analysis.reports.timeline import Timeline

_LEVELS = ("anger", "hostility", "threat")


def _cells(signals: Signals | None) -> list[str]:
    if signals is None:
        return ["not scored"]
    return [
        signals.emotion or "",
        *(f"{getattr(signals, name):.1f}" for name in VAD),
        *(f"{getattr(signals, name):.2f}" for name in _LEVELS),
    ]


def _print(timeline: "Timeline") -> None:
    whole = timeline.whole
    if whole is None:
        out.print("There is nothing to judge: Simmer scores English words, emoji and emoticons.")
        return
    numbers = (Column(name, justify="right") for name in ("V", "A", "D", *_LEVELS))
    table = Table(
        Column("sentence", overflow="fold"), "emotion", *numbers, box=None, pad_edge=False
    )
    for sentence in timeline.sentences:
        table.add_row(plain(sentence.text), *map(plain, _cells(sentence.signals)))
    table.add_row("the whole text", *map(plain, _cells(whole)), style="bold")
    out.print(table)
    drift = timeline.drift
    out.print(f"\nDrift {drift.score:.2f}, trend {drift.trend}, sentiment {whole.sentiment}.")
    for name in VAD:
        interval = getattr(whole, f"{name}_interval")
        within = f" (90% interval {interval[0]:.1f} to {interval[1]:.1f})" if interval else ""
        out.print(f"{name.capitalize()} {getattr(whole, name):.1f} of 10{within}", style="dim")


def analyze(
    text: Annotated[str, typer.Argument(help="The text, or - to read standard input.")],
    as_json: AsJson = False,
    engine: Engines = None,
    config: Config = None,
) -> None:
    """Show a text's sentence timeline, drift, trend and overall scores."""
    from analysis.reports import timeline
    from bot.scorers import open_pool
    from bot.settings import load_settings

    if text == "-":
        text = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    with open_pool(load_settings(config), engine) as pool:
        result = timeline.analyze(text, pool)
    if as_json:
        typer.echo(json.dumps(result.as_dict()))
    else:
        _print(result)
