"""`simmer analyze`: one text, sentence by sentence."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Column, Table
from rich.text import Text

from bot.cli.options import AsJson, Config, Engines
from bot.cli.saving import check_chart_path, save_chart
from bot.cli.terminal import out, plain
from models.errors import SimmerError
from models.signals import VAD, Signals

if TYPE_CHECKING:
    from analysis.reports.timeline import Answers, Timeline

NOTHING_TO_JUDGE = "There is nothing to judge: Simmer scores English words, emoji and emoticons."
_LEVELS = ("anger", "hostility", "threat")


def given_text(argument: str) -> str:
    """Return a text argument, or standard input for `-`, if it is within the limit."""
    from analysis.files.opening import text_lines
    from analysis.scoring import LONGEST_TEXT, check_length

    if argument != "-":
        check_length(argument)
        return argument
    text = ""
    for line in text_lines(sys.stdin.buffer, "Standard input"):
        text += line
        if len(text) > LONGEST_TEXT:
            raise SimmerError(
                f"Standard input is past the limit of {LONGEST_TEXT:,} characters: split it into "
                "shorter texts, or give a chat log to `simmer replay`."
            )
    return text


def _cells(signals: Signals | None, asked: "Answers") -> list[Text]:
    if signals is None:
        return [plain("not scored", "dim")]
    cells = [
        signals.emotion or "",
        *(f"{getattr(signals, name):.1f}" for name in VAD),
        *(f"{getattr(signals, name):.2f}" for name in _LEVELS),
        *(f"{level:.2f}" for level in asked.values()),
    ]
    return [plain(cell) for cell in cells]


def _print(timeline: "Timeline") -> None:
    names = ("V", "A", "D", *_LEVELS, *timeline.asked)
    table = Table(
        Column("sentence", overflow="fold"),
        Column("emotion", no_wrap=True),
        *(Column(plain(name), justify="right", no_wrap=True) for name in names),
        box=None,
        pad_edge=False,
    )
    for sentence in timeline.sentences:
        table.add_row(plain(sentence.text), *_cells(sentence.signals, sentence.asked))
    whole, drift = timeline.whole, timeline.drift
    table.add_row("the whole text", *_cells(whole, timeline.asked), style="bold")
    out.print(table)
    sentiment = f", sentiment {whole.sentiment}" if whole else ""
    out.print(f"\nDrift {drift.score:.2f}, trend {drift.trend}{sentiment}.")
    for name in VAD if whole else ():
        interval = getattr(whole, f"{name}_interval")
        within = f" (90% interval {interval[0]:.1f} to {interval[1]:.1f})" if interval else ""
        out.print(f"{name.capitalize()} {getattr(whole, name):.1f} of 10{within}", style="dim")


def analyze(
    text: Annotated[str, typer.Argument(help="The text, or - to read standard input.")],
    as_json: AsJson = False,
    ask: Annotated[
        list[str] | None,
        typer.Option(
            metavar="EMOTION",
            help="Also give the level of any emotion, such as jealousy, by NLI. Repeatable.",
        ),
    ] = None,
    chart: Annotated[Path | None, typer.Option(help="Draw the timeline in this PNG file.")] = None,
    engine: Engines = None,
    config: Config = None,
) -> None:
    """Show a text's sentence timeline, drift, trend and overall scores."""
    from analysis.reports import timeline
    from bot.scorers import load_questions, open_pool
    from bot.settings import load_settings

    check_chart_path(chart)
    text, settings = given_text(text), load_settings(config)
    with open_pool(settings, engine) as pool:
        result = timeline.analyze(text, pool, load_questions(settings, ask or ()))
    has_timeline = any(sentence.signals for sentence in result.sentences)
    if as_json:
        typer.echo(json.dumps(result.as_dict()))
    elif has_timeline or result.whole:
        _print(result)
    else:
        out.print(NOTHING_TO_JUDGE)
    if chart:
        if not has_timeline:
            raise SimmerError("No sentence was scored, so there is no chart: give another text.")
        from analysis.charts.timeline import timeline_chart

        save_chart(timeline_chart(result).png, chart)
