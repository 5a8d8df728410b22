"""`simmer demo`: a bundled chat through the real pipeline."""

from typing import TYPE_CHECKING

from rich.padding import Padding
from rich.table import Column, Table

from analysis.wording import counted
from bot.cli.options import Config
from bot.cli.piping import piped_output
from bot.cli.replaying import Report, check_report, print_case, print_lines, write_report
from bot.cli.terminal import out, plain

if TYPE_CHECKING:
    from analysis.history.review import Review
    from analysis.reports.mood import MoodReport

BANTER_CHANNEL, BANTER_LINES = "gaming", 8
MOOD_SECONDS = 3600
_BARS = "▁▂▃▄▅▆▇█"


def _heading(text: str) -> None:
    out.print()
    out.rule(plain(text, "bold"), align="left", style="dim")


def _print_banter(review: "Review", alerts: int) -> None:

    _heading(f"Rough banter in #{BANTER_CHANNEL}: {counted(alerts, 'alert')}")
    count = review.log.counts[BANTER_CHANNEL]
    print_lines(review.log, review.log.lines(BANTER_CHANNEL, count - BANTER_LINES + 1, count))


def _sparkline(values: list[float], low: float, high: float) -> str:
    bars = _BARS if out.encoding.startswith("utf") else "_.-=*#"
    shares = (min(1, max(0, (value - low) / (high - low))) for value in values)
    return "".join(2 * bars[round(share * (len(bars) - 1))] for share in shares)


def _print_mood(name: str, report: "MoodReport") -> None:
    _heading(f"Mood report: {name}'s last hour")
    out.print(report.sentence)
    numbers = (Column(heading, justify="right") for heading in ("usual", "now"))
    table = Table("", *numbers, "over time", box=None, header_style="dim", pad_edge=False)
    for signal, usual in report.baseline._asdict().items():
        scale = (0, 1) if signal in ("anger", "hostility") else (usual - 2.5, usual + 2.5)
        line = _sparkline([getattr(window.mood, signal) for window in report.windows], *scale)
        table.add_row(signal, f"{usual:.2f}", f"{getattr(report.mood, signal):.2f}", line)
    out.print(Padding.indent(table, 2))
    shares = ", ".join(f"{emotion} {share:.0%}" for emotion, share in report.emotions.items())
    out.print(plain(f"Emotions: {shares}. Drift {report.drift.score:.2f}."))


def demo(report: Report = None, config: Config = None) -> None:
    """Replay a bundled chat, and show the alerts and a mood report. Needs no Discord."""
    from analysis.detection.tuning import Sensitivity
    from analysis.history.cases import Case
    from analysis.history.members import Members
    from analysis.history.review import review_log
    from analysis.logs.loading import load_log
    from analysis.logs.sources import DEMO, Source
    from bot.scorers import open_pool
    from bot.settings import load_settings

    settings = load_settings(config)
    check_report(report)
    window = settings.window.size
    with open_pool(settings) as pool, load_log([Source.at(DEMO)]) as log, piped_output():
        members = Members(log)
        review = review_log(log, pool, window, members=members)
        incidents = review.incidents[Sensitivity.NORMAL]
        out.print("A model-written chat among made-up people, scored just now on this machine.")
        out.print(review.summary)
        _print_banter(review, sum(BANTER_CHANNEL in incident.channels for incident in incidents))
        _heading(f"The moderators get {counted(len(incidents), 'alert')}")
        for incident in incidents:
            print_case(Case(log, incident))
        involved = [member for incident in incidents for member in incident.participants]
        member = next(iter(involved or members.names()))
        if mood := members.report(member, window, MOOD_SECONDS):
            _print_mood(log.name(member), mood)
        if report:
            write_report(report, review, Sensitivity.NORMAL)
    out.print("\nNext: `simmer replay EXPORT.json` tries your own server's history, and")
    out.print("`simmer run` starts the bot.")
