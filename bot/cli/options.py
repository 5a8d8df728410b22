"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Config = Annotated[
    Path | None,
    Option(help="The settings file. Default: config.toml here or in the settings folder."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Engines = Annotated[
    list[str] | None,
    Option(
        "--engine",
        metavar="SIGNAL=NAME",
        help="Use a paper's method for one signal: vad=ridge, anger=nli, sentiment=sst2, or "
        "emotion= a short name, hub name or folder. Repeatable.",
    ),
]
