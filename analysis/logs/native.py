"""Reads Simmer's own log: JSON Lines, a message a line."""

from collections.abc import Iterator
from typing import IO

from analysis.files.tables import rows_in
from analysis.logs.entries import Entry, LogFile, identifier, message_text, storable

COLUMNS = ("id", "channel", "author", "time", "text")


def read_native(content: IO[bytes], file: LogFile) -> Iterator[Entry]:
    """Yield a native log's messages."""
    for row in rows_in(content, file.name, COLUMNS):
        stamp = file.calendar.read(row, "time")
        yield Entry(
            identifier(row, "channel"),
            identifier(row, "author"),
            stamp.dmy,
            stamp.mdy,
            message_text(row, "text"),
            identifier(row, "id"),
            storable(row.text("reply_to").strip()) or None,
        )
