"""Finds the files of a log, and the reader for each."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Self

from analysis.files.opening import STDIN, extension, open_file, shown_name
from analysis.files.tables import JSON_EXTENSIONS, is_json
from analysis.logs.entries import Entry, LogFile
from analysis.logs.exports import read_csv, read_json
from analysis.logs.native import read_native
from models.errors import SimmerError

LogReader = Callable[[IO[bytes], LogFile], Iterator[Entry]]

DEMO = Path(__file__).with_name("demo.jsonl")
READABLE = (*JSON_EXTENSIONS, ".csv", ".tsv")
UNREADABLE = (".html", ".htm", ".txt")
EXPORT_AGAIN = "in DiscordChatExporter, choose the format JSON (best) or CSV"

_HTML_OR_TEXT = re.compile(r"<!doctype html|<html|<!--|={20,}\s+(Guild|Server):", re.IGNORECASE)
_JSON_EXPORT = re.compile(
    r'\{\s*"((guild|channel|dateRange)"\s*:\s*\{|(exportedAt|messageCount|messages)")'
)


@dataclass(frozen=True, slots=True)
class Source:
    """A file on disk or in memory."""

    name: str
    size: int
    open: Callable[[], io.BufferedReader]

    @classmethod
    def at(cls, path: Path) -> Self:
        """Refer to a file on disk, or with `-` to standard input."""
        size = path.stat().st_size if path.is_file() else 0
        return cls(shown_name(path), size, partial(open_file, path))

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        """Refer to an uploaded file."""
        return cls(name, len(data), lambda: io.BufferedReader(io.BytesIO(data)))


def _in_folder(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        # The exporter puts members' attachments in a folder named "…_Files".
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(p.startswith(".") or p.endswith("_Files") for p in parts):
            yield path


def find_sources(paths: Iterable[Path]) -> tuple[list[Source], list[str]]:
    """Return the given files and the logs in the given folders, with notes on what is skipped."""
    found: list[Path] = []
    notes = []
    for path in paths:
        if path == STDIN or not path.is_dir():
            if path != STDIN and not path.exists():
                raise SimmerError(f"There is no file or folder {path}: check the path.")
            found.append(path)
            continue
        inside = list(_in_folder(path))
        logs = [file for file in inside if extension(file.name) in READABLE]
        if not logs:
            raise SimmerError(f"{path} holds no JSON or CSV export: {EXPORT_AGAIN}.")
        if skipped := sum(extension(file.name) in UNREADABLE for file in inside):
            notes.append(f"HTML or text files skipped in {path}: {skipped}; {EXPORT_AGAIN}.")
        found += logs
    return [Source.at(path) for path in {p.resolve(): p for p in found}.values()], notes


def reader_for(content: io.BufferedReader, name: str) -> LogReader:
    """Choose a reader by how a file starts."""
    start = content.peek(4096).decode("utf-8-sig", "replace").lstrip()
    if _HTML_OR_TEXT.match(start) or extension(name) in (".html", ".htm"):
        raise SimmerError(
            f"{name} is an HTML or text export, which Simmer cannot read: {EXPORT_AGAIN}."
        )
    if _JSON_EXPORT.match(start):
        return read_json
    return read_native if is_json(name, start) else read_csv
