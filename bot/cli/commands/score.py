"""`simmer score`: the signals of each text in a file."""

import json
import sys
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Annotated

import typer

from analysis.files.opening import open_file, shown_name, unpacked
from analysis.files.tables import rows_in
from bot.cli.options import Config, Engines
from bot.cli.piping import bursts, piped_output
from bot.cli.terminal import progress
from models.signals import as_record

Text = tuple[str, dict[str, object], int]
"""A text, the id to print with it if any, and how many bytes of the file have been read."""


def _texts(raw: BufferedReader, name: str, *, on_disk: bool) -> Iterator[Text]:
    from analysis.logs.entries import message_text

    with unpacked(raw, name) as content:
        for row in rows_in(content, name, ["text"]):
            own = row.values.get("id")
            tag: dict[str, object] = {"id": own} if isinstance(own, str | int) else {}
            yield message_text(row, "text"), tag, raw.tell() if on_disk else 0


def score(
    file: Annotated[
        Path,
        typer.Argument(
            help="JSON Lines or CSV with `text`, gzipped or not; - is standard input.",
            show_default=False,
        ),
    ],
    engine: Engines = None,
    config: Config = None,
) -> None:
    """Print one line of JSON signals for each text in a file, in order."""
    from bot.scorers import open_pool
    from bot.settings import load_settings

    # Left open: closing a pipe would wait for the thread that is reading it.
    raw = open_file(file)
    size = file.stat().st_size if raw.seekable() and file.is_file() else 0
    texts = _texts(raw, shown_name(file), on_disk=bool(size))
    with open_pool(load_settings(config), engine) as pool, piped_output():
        bar = progress()
        bar.disable |= sys.stdout.isatty()
        with bar:
            task = bar.add_task("Scoring", total=size or None)
            for burst in [texts] if raw.seekable() else bursts(texts):
                for (_, tag, done), signals in pool.stream(burst, lambda text: text[0]):
                    sys.stdout.write(json.dumps(tag | as_record(signals)) + "\n")
                    bar.update(task, completed=done)
                sys.stdout.flush()
