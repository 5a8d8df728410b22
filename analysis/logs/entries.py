"""What the reader of any format gives: a file's entries, and what it learnt on the way."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from analysis.files.tables import Row
from analysis.logs.dates import Calendar
from analysis.scoring import LONGEST_TEXT, check_length


@dataclass(frozen=True, slots=True)
class Channel:
    """A channel, as far as its file tells."""

    id: str
    name: str
    server: str | None = None
    parent: str | None = None
    guessed: bool = False
    """Its id is only a file's name, so another file may hold the same channel."""

    @property
    def label(self) -> str:
        """Write its name as Discord does."""
        return f"#{self.name.removeprefix('#')}"


class Entry(NamedTuple):
    """A message as its file has it."""

    channel: str
    author: str
    dmy: float | None
    mdy: float | None
    text: str
    id: str | None = None
    """CSV has none."""
    reply_to: str | None = None
    mention: str | None = None
    spoken: str | None = None
    """The text as the live bot would get it, if that differs."""
    username: str | None = None
    nickname: str | None = None


@dataclass(slots=True)
class LogFile:
    """One file of a log. Its reader fills this in."""

    name: str
    is_csv: bool = False
    calendar: Calendar = field(default_factory=Calendar)
    channel: Channel | None = None
    """An export holds one channel; the native log names one on each line."""
    left_out: Counter[str] = field(default_factory=Counter)


def storable(text: str) -> str:
    """Replace halves of surrogate pairs, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def identifier(row: Row, column: str) -> str:
    """Return a cell that names a message, a channel or a member."""
    if not (text := row.text(column).strip()):
        raise row.error(f"`{column}` is empty; fill it in, or remove the row.")
    return storable(text)


def message_text(row: Row, column: str) -> str:
    """Return what a row says, with plain line ends."""
    text = row.text(column)
    if len(text) > LONGEST_TEXT:
        check_length(text, f"{row.file}, line {row.line}: `{column}`")
    return storable(text).replace("\r\n", "\n")
