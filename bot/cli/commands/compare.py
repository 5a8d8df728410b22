"""`simmer compare`: engines side by side, on one text or on labelled ones."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Column, Table

from bot.cli.commands.analyze import NOTHING_TO_JUDGE, given_text
from bot.cli.labels import LabelColumn, labelled_texts, print_accuracy
from bot.cli.options import AsJson, Config, Engines
from bot.cli.saving import check_chart_path, save_chart
from bot.cli.terminal import err, out, plain, progress
from models.engines.choices import BUILT_IN
from models.errors import SimmerError
from models.signals import SENTIMENTS, VAD, Signals

if TYPE_CHECKING:
    from analysis.reports.accuracy import Accuracy, Predictor
    from analysis.reports.timeline import Timeline
    from bot.comparing import Contender
    from bot.settings import Settings

USUAL_CHART = Path("simmer-compare.png")


def _note(message: str) -> None:
    err.print(plain(message, "yellow"), soft_wrap=True)


def _cell(signals: Signals | None, compared: set[str]) -> str:
    """Show the emotion, and each other signal for which an engine is compared."""
    if signals is None:
        return "not scored"
    others = {
        "vad": " ".join(f"{name[0].upper()}{getattr(signals, name):.1f}" for name in VAD),
        "sentiment": signals.sentiment or "",
        "anger": f"anger {signals.anger:.2f}",
    }
    return ", ".join([signals.emotion or "", *(others[s] for s in others if s in compared)])


def _print_timelines(timelines: Mapping[str, "Timeline"], compared: set[str]) -> None:
    headings = (Column(plain(name), overflow="fold") for name in ("sentence", *timelines))
    table = Table(*headings, box=None, pad_edge=False)
    each = timelines.values()
    for number, row in enumerate(zip(*(t.sentences for t in each), strict=True), 1):
        cells = (plain(_cell(sentence.signals, compared)) for sentence in row)
        table.add_row(plain(f"{number}. {row[0].text}"), *cells)
    table.add_row()
    table.add_row("the whole text", *(plain(_cell(t.whole, compared)) for t in each))
    table.add_row("drift", *(f"{t.drift.score:.2f}" for t in each), style="bold")
    table.add_row("trend", *(t.drift.trend for t in each))
    out.print(table)


def _title(contender: "Contender") -> str:
    return (
        contender.name if contender.signal == "emotion" else f"{contender.signal}={contender.name}"
    )


def _on_text(
    text: str,
    settings: "Settings",
    wanted: Sequence["Contender"],
    as_json: bool,
    chart: Path | None,
) -> None:
    from analysis.reports.timeline import analyze
    from bot.comparing import loaded
    from models.engines.layered import LayeredScorer
    from models.scorer import FastScorer

    fast = FastScorer(settings.scorer.model)
    timelines = {BUILT_IN: analyze(text, fast)}
    if not any(sentence.signals for sentence in timelines[BUILT_IN].sentences):
        raise SimmerError(NOTHING_TO_JUDGE)
    for contender, engine in loaded(settings, wanted, _note):
        timelines[_title(contender)] = analyze(text, LayeredScorer(fast, [engine]))
    if as_json:
        for name, timeline in timelines.items():
            typer.echo(json.dumps({"engine": name, **timeline.as_dict()}))
    else:
        _print_timelines(timelines, {contender.signal for contender in wanted})
    if chart or not as_json:
        from analysis.charts.comparison import comparison_chart

        save_chart(comparison_chart(timelines).png, chart or USUAL_CHART)


def _renames(pairs: Sequence[str]) -> dict[str, str]:
    renames = {}
    for pair in pairs:
        old, _, new = (part.strip().lower() for part in pair.partition("="))
        if not (old and new):
            raise SimmerError(f"--map {pair!r} is not FROM=TO: write one like LABEL_0=sadness.")
        renames[old] = new
    return renames


def _measure(
    rows: Sequence[tuple[str, str]],
    renames: Mapping[str, str],
    settings: "Settings",
    wanted: Sequence["Contender"],
    named: bool,
) -> list["Accuracy"]:
    from analysis.reports.accuracy import NoCommonLabelError, measure_accuracy
    from analysis.scoring import ScoringPool
    from bot.comparing import engine_predictor, fast_predictor, loaded
    from models.scorer import FastScorer

    labels = {renames.get(label, label) for _, label in rows}
    signal = "sentiment" if labels <= set(SENTIMENTS) else "emotion"
    if named and (unfit := [c for c in wanted if c.signal != signal]):
        raise SimmerError(
            f"The file's labels are {signal}s, which {unfit[0].signal}={unfit[0].name} does not "
            f"give: compare engines of the form {signal}=NAME."
        )

    results: list[Accuracy] = []

    def measure(name: str, predict: "Predictor") -> None:
        with progress() as bar:
            advance = partial(bar.advance, bar.add_task(plain(name).plain, total=len(rows)))
            try:
                results.append(measure_accuracy(name, predict, rows, renames, advance))
            except NoCommonLabelError as error:
                _note(f"Left out: {error}")

    with ScoringPool(FastScorer(settings.scorer.model), settings.scorer.workers) as pool:
        measure(BUILT_IN, fast_predictor(pool, signal))
    for contender, engine in loaded(settings, [c for c in wanted if c.signal == signal], _note):
        measure(contender.name, engine_predictor(engine, signal))
    if not results:
        raise SimmerError("No engine gives the file's labels: match them with --map FROM=TO.")
    return results


def _print_mapping(result: "Accuracy") -> None:
    """Say how an engine's labels were matched to the file's, where they differ."""
    moved: dict[str | None, list[str]] = {}
    for label, target in result.mapping.items():
        if target != label.lower():
            moved.setdefault(target, []).append(label)
    notes = [f"{', '.join(labels)} → {target or 'left out'}" for target, labels in moved.items()]
    if result.unreachable:
        notes.append(f"never gives {', '.join(result.unreachable)}")
    if result.unscored:
        notes.append(f"no answer for {result.unscored:,}, counted as wrong")
    if notes:
        out.print()
        out.print(plain(f"{result.engine}: {'; '.join(notes)}.", "dim"))


def compare(
    text: Annotated[
        str | None, typer.Argument(help="The text, or - to read standard input.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(help="Measure accuracy instead, on CSV or JSON Lines with text and label."),
    ] = None,
    engine: Engines = None,
    label: LabelColumn = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="FROM=TO", help="Rename a label of the file or an engine. Repeatable."
        ),
    ] = None,
    chart: Annotated[
        Path | None,
        typer.Option(help=f"The PNG file to draw in. Default for a text: {USUAL_CHART}."),
    ] = None,
    as_json: AsJson = False,
    config: Config = None,
) -> None:
    """Compare engines' timelines of a text, or their accuracy on labelled texts.

    The fast scorer stands beside each --engine, or else beside the drift paper's three models.
    """
    from bot.comparing import contenders
    from bot.settings import load_settings

    if (text is None) == (data is None):
        raise SimmerError("Give either a text, or a labelled file with --data FILE.")
    check_chart_path(chart)
    settings = load_settings(config)
    wanted = contenders(settings, engine)
    if data is None:
        _on_text(given_text(text or ""), settings, wanted, as_json, chart)
        return
    rows = labelled_texts([data], label)
    results = _measure(rows, _renames(rename or ()), settings, wanted, named=bool(engine))
    if as_json:
        for result in results:
            typer.echo(json.dumps({**asdict(result), "texts": len(rows)}))
    else:
        print_accuracy(f"on {len(rows):,} texts", results)
        for result in results:
            _print_mapping(result)
    if chart:
        from analysis.charts.comparison import accuracy_chart

        save_chart(accuracy_chart(results).png, chart)
