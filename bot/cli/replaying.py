"""What `replay` and `demo` share: showing incidents, and writing the report."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.table import Column, Table
from rich.text import Text
from typer import Option

from bot.cli.saving import writing
from bot.cli.terminal import err, out, plain, progress
from models.errors import SimmerError

if TYPE_CHECKING:
    from analysis.detection.tuning import Sensitivity
    from analysis.history.cases import Case
    from analysis.history.review import Review
    from analysis.logs.chatlog import ChatLog, Line

Report = Annotated[
    Path | None,
    Option(
        metavar="FILE.html",
        help="Also write a page with each channel's heat, the conversations, and all three "
        "sensitivities compared.",
    ),
]

KEY_MESSAGES = 5
LONGEST_QUOTE = 240
_COLOURS = {"warm": "yellow", "hot": "dark_orange", "severe": "red"}


def print_lines(log: "ChatLog", lines: "list[Line]", opener: str | None = None) -> None:
    """Quote some messages, pointing at the one that opened an incident."""
    from analysis.history.cases import moment

    names = Column(style="bold", max_width=20, no_wrap=True)
    marks, times = Column(style="bold red", no_wrap=True), Column(style="dim", no_wrap=True)
    table = Table.grid(marks, times, names, Column(overflow="fold"), padding=(0, 2))
    several = len({line.channel for line in lines}) > 1
    for line in lines:
        text = " → ".join([line.text, *line.edits])
        said = plain(text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…")
        if several:
            said = Text.assemble(plain(f"{log.channels[line.channel].label} ", "dim"), said)
        mark = "alert" if line.key == opener else ""
        table.add_row(mark, moment(line.time, "%H:%M"), plain(log.name(line.author)), said)
    out.print(table)


def print_case(case: "Case") -> None:
    """Show an incident with its reason and the messages that matter most."""
    out.print(plain(case.title, f"bold {_COLOURS[case.incident.severity]}"))
    out.print(plain(case.reason))
    print_lines(case.log, case.key_lines(KEY_MESSAGES), case.incident.opened_by)
    out.print()


@contextmanager
def share_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Show a progress bar, and give the function that sets it to a share of the work."""
    with progress() as bar:
        task = bar.add_task(description, total=1)
        yield lambda share: bar.update(task, completed=share)


def note(text: str) -> None:
    """Say something that is not a result."""
    err.print(plain(text, "dim"), soft_wrap=True)


def check_report(path: Path | None) -> None:
    """Refuse, before the long work, a report that cannot be written or would replace a log."""
    if path is None:
        return
    if path.suffix.lower() not in (".html", ".htm"):
        raise SimmerError(f"--report names the page to write, so {path} must end in .html.")
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise SimmerError(f"Cannot write {path}: give --report a file in a writable folder.")


def write_report(path: Path, review: "Review", chosen: "Sensitivity") -> None:
    """Write the page. An older one is replaced only once the new one is whole."""
    from analysis.history.html import report_page
    from analysis.history.overview import Overview

    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with writing(path, "--report"), err.status("Writing the report"):
            with draft.open("w", encoding="utf-8", errors="replace") as page:
                page.writelines(report_page(Overview(review, chosen)))
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    note(f"The report is in {path}. It holds members' messages.")
