"""What the commands that read labelled files share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from rich.table import Column, Table
from typer import Option

from bot.cli.terminal import err, out, plain

if TYPE_CHECKING:
    from analysis.reports.accuracy import Accuracy

LabelColumn = Annotated[
    str | None,
    Option(
        "--label",
        metavar="COLUMN",
        help="The column of labels. Default: label, emotion or sentiment.",
    ),
]


def labelled_texts(paths: Sequence[Path], column: str | None) -> list[tuple[str, str]]:
    """Read labelled files, and say how many rows were left out."""
    from analysis.files.labelled import read_labels

    rows, dropped = read_labels(paths, column)
    if dropped:
        note = f"Dropped {dropped:,} of {len(rows) + dropped:,} rows for a missing text or label"
        err.print(plain(f"{note}: {', '.join(map(str, paths))}"), soft_wrap=True)
    return rows


def print_accuracy(heading: str, results: Sequence["Accuracy"]) -> None:
    """Print a line for each result."""
    numbers = (Column(name, justify="right") for name in ("accuracy", "macro-F1", "texts a second"))
    table = Table(Column(heading, overflow="fold"), *numbers, box=None, pad_edge=False)
    for result in results:
        scores = (f"{result.accuracy:.2%}", f"{result.macro_f1:.2%}")
        table.add_row(plain(result.engine), *scores, f"{result.texts_per_second:,.0f}")
    out.print(table)
