"""`simmer replay`: the incidents that a chat log would have raised."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from analysis.detection.tuning import Sensitivity
from analysis.logs.dates import DateOrder
from analysis.wording import counted
from bot.cli.options import AsJson, Config, Engines
from bot.cli.piping import piped_output
from bot.cli.replaying import Report, check_report, note, print_case, share_bar, write_report
from bot.cli.terminal import out

if TYPE_CHECKING:
    from analysis.history.review import Review


def _print(review: "Review", sensitivity: Sensitivity, *, as_json: bool) -> None:
    from analysis.history.cases import Case

    cases = [Case(review.log, incident) for incident in review.incidents[sensitivity]]
    with piped_output():
        for case in cases:
            if as_json:
                print(json.dumps(case.as_dict()))
            else:
                print_case(case)
        found = f"{counted(len(cases), 'incident')} at {sensitivity} sensitivity."
        (note if as_json else out.print)(f"{found} Times are UTC." if cases else found)


def replay(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="DiscordChatExporter's JSON or CSV, Simmer's own log, or folders of them; "
            "- is standard input.",
            show_default=False,
        ),
    ],
    sensitivity: Annotated[
        Sensitivity, typer.Option(case_sensitive=False, help="How readily an incident opens.")
    ] = Sensitivity.NORMAL,
    as_json: AsJson = False,
    report: Report = None,
    date_order: Annotated[
        DateOrder | None,
        typer.Option(
            case_sensitive=False,
            help="Day or month first, for files whose dates could be either.",
        ),
    ] = None,
    engine: Engines = None,
    config: Config = None,
) -> None:
    """Show the incidents that a chat log would have raised. The bot's database is left alone."""
    from analysis.history.review import review_log
    from analysis.logs.loading import load_log
    from analysis.logs.sources import find_sources
    from bot.scorers import open_pool
    from bot.settings import load_settings

    settings = load_settings(config)
    check_report(report)
    sources, notes = find_sources(files)
    levels = list(Sensitivity) if report else [sensitivity]
    with open_pool(settings, engine) as pool:
        with share_bar("Reading") as show:
            log = load_log(sources, date_order, show)
        with log:
            for text in (*notes, *log.notes):
                note(text)
            with share_bar("Replaying") as show:
                review = review_log(log, pool, settings.window.size, levels, progress=show)
            note(review.summary)
            if report:
                write_report(report, review, sensitivity)
            _print(review, sensitivity, as_json=as_json)
