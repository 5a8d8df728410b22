"""Reads DiscordChatExporter's JSON and CSV."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO, Any

from analysis.files.json_stream import members
from analysis.files.opening import fault
from analysis.files.tables import Row, rows_in
from analysis.logs.entries import Channel, Entry, LogFile, identifier, message_text, storable

CSV_COLUMNS = ("author", "date", "content")
SPEECH = ("default", "reply", "0", "19")
"""The exporter writes a type's number where its version has no name for it."""
REPLIES = ("reply", "19")

_FILE_NAME = re.compile(r"(?:.* - )?(?P<name>.+?) ?\[(?P<id>\d{15,})\].*")
_PART = re.compile(r" \[part \d+( of \d+)?\]| \((after |before )?\d{4}-\d\d-\d\d[^)]*\)")


def channel_from(file_name: str) -> Channel:
    """Read a name such as "Server - Category - general [123…] (after 2024-01-01).csv"."""
    stem = storable(PurePath(file_name.removesuffix(".gz")).stem)
    if found := _FILE_NAME.fullmatch(stem):
        return Channel(found["id"], found["name"])
    stem = _PART.sub("", stem)
    return Channel(stem, stem, guessed=True)


def _username(name: str) -> str:
    return name.removesuffix("#0000")


def read_csv(content: IO[bytes], file: LogFile) -> Iterator[Entry]:
    """Yield a CSV export's rows. Authors go by name, since spreadsheets round long ids."""
    file.is_csv = file.calendar.spreadsheet = True
    file.channel = channel = channel_from(file.name)
    for row in rows_in(content, file.name, CSV_COLUMNS):
        stamp, author = file.calendar.read(row, "date"), _username(identifier(row, "author"))
        text = message_text(row, "content")
        yield Entry(channel.id, author, stamp.dmy, stamp.mdy, text, username=author)


def _record(value: Any, file: str, line: int, what: str) -> Row:
    if not isinstance(value, dict):
        raise fault(file, line, f"{what} is missing or not an object; export the channel again.")
    return Row(file, line, value)


def _mentions(row: Row, text: str) -> tuple[str | None, str | None]:
    """Return the first member mentioned, and the text with mentions as Discord sends them."""
    listed, spoken = row.values.get("mentions"), text
    if not isinstance(listed, list) or not listed:
        return None, None
    users = [_record(user, row.file, row.line, "a mention") for user in listed]
    tags = {
        f"@{name}": identifier(user, "id")
        for user in users
        for name in (user.text("name"), user.text("nickname"))
        if name
    }
    # A nickname of several words would otherwise be scored as something that the author said.
    for tag in sorted(tags, key=len, reverse=True):
        spoken = spoken.replace(tag, f"<@{tags[tag]}>")
    ids = [identifier(user, "id") for user in users]
    first = min(ids, key=lambda user: spoken.find(f"<@{user}>") % (len(spoken) + 1))
    return first, spoken if spoken != text else None


def _message(row: Row, file: LogFile, channel: str) -> Entry | None:
    author = _record(row.values.get("author"), row.file, row.line, "the message's `author`")
    kind = row.text("type").strip().lower() or "default"
    if kind not in SPEECH or author.values.get("isBot") is True:
        file.left_out["from bots" if kind in SPEECH else "from the system"] += 1
        return None
    if "content" not in row.values:
        raise row.error("the message has no `content`; export the channel again.")
    stamp, text = file.calendar.read(row, "timestamp"), message_text(row, "content")
    reply_to = None
    if kind in REPLIES and (reference := row.values.get("reference")):
        reply_to = storable(_record(reference, row.file, row.line, "`reference`").text("messageId"))
    name = author.text("name")
    return Entry(
        channel,
        identifier(author, "id"),
        stamp.dmy,
        stamp.mdy,
        text,
        identifier(row, "id"),
        reply_to or None,
        *_mentions(row, text),
        username=storable(_username(f"{name}#{author.text('discriminator').zfill(4)}")),
        nickname=storable(author.text("nickname") or name),
    )


def _channel(file: str, guild: Row | None, channel: Row | None) -> Channel:
    if channel is None:
        return channel_from(file)
    key = identifier(channel, "id")
    return Channel(
        key,
        storable(channel.text("name")) or key,
        guild.text("id") if guild else None,
        channel.text("categoryId") or None if "Thread" in channel.text("type") else None,
    )


def read_json(content: IO[bytes], file: LogFile) -> Iterator[Entry]:
    """Yield what members said in a JSON export."""
    heading: dict[str, Row] = {}
    for key, line, value in members(content, file.name, "messages"):
        if key in ("guild", "channel"):
            heading[key] = _record(value, file.name, line, f"`{key}`")
        elif key == "messages":
            if file.channel is None:
                file.channel = _channel(file.name, heading.get("guild"), heading.get("channel"))
            row = _record(value, file.name, line, "a message")
            if entry := _message(row, file, file.channel.id):
                yield entry
