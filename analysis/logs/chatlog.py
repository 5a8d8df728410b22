"""A loaded log: its messages in order of time, and any of them again on demand."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from analysis.logs.entries import Channel
from analysis.logs.scratch import Scratch
from analysis.messages import Message, first_mention

MOST_NAME_WORDS = 4

_NAME_END = re.compile(r"[^\w]+$")


@dataclass(frozen=True, slots=True)
class Line:
    """A message, to be shown."""

    key: str
    """Its id for the detector, which is unique in the whole log."""
    id: str
    """Its id in the file. In CSV, which has none, it is `place`."""
    channel: str
    place: int
    """Its number in its channel, from 1."""
    author: str
    time: float
    text: str
    edits: tuple[str, ...]


@dataclass(slots=True)
class ChatLog:
    """Made by `load_log`. Closing it deletes its temporary file."""

    scratch: Scratch
    channels: dict[str, Channel]
    counts: Counter[str]
    """The number of messages in each channel."""
    left_out: Counter[str]
    notes: list[str]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.scratch.close()

    @property
    def period(self) -> tuple[float, float]:
        """Return the times of the first and the last message."""
        query = "SELECT time FROM sequence JOIN messages USING (seq) ORDER BY position {} LIMIT 1"
        ends = [self.scratch.db.execute(query.format(way)).fetchone() for way in ("ASC", "DESC")]
        return (ends[0][0], ends[1][0]) if ends[0] else (0.0, 0.0)

    def messages(self) -> Iterator[Message]:
        """Yield the messages and their edits as the live bot would have got them."""
        servers = {channel.server for channel in self.channels.values() if channel.server}
        usual = min(servers) if len(servers) == 1 else ""
        rows = self.scratch.db.execute(
            """SELECT coalesce(original, seq), messages.channel, author, time,
                coalesce(spoken, text), reply_to, mention, id IS NULL
            FROM sequence CROSS JOIN messages USING (seq) ORDER BY position"""
        )
        for key, where, author, time, text, reply_to, mention, is_csv in rows:
            channel = self.channels[where]
            target = (reply_to and self._author_of(reply_to, where)) or mention
            if not target and (name := first_mention(text)):
                # CSV shows authors by username but mentions by nickname, so an unknown name there
                # is most likely one of the speakers, whom the detector guesses better.
                target = self._called(name, text) or (None if is_csv else name)
            server = channel.server or usual
            yield Message(str(key), server, where, author, time, text, target, channel.parent)

    def _author_of(self, message: str, channel: str) -> str | None:
        db = self.scratch.db
        query = "SELECT DISTINCT author FROM messages WHERE id = ? {} LIMIT 2"
        found = db.execute(query.format("AND channel = ?"), (message, channel)).fetchall()
        found = found or db.execute(query.format(""), (message,)).fetchall()
        return found[0][0] if len(found) == 1 else None

    def _called(self, name: str, text: str) -> str | None:
        """Return the one author whom a mention names. A name may run on for several words."""
        start = text.find(f"@{name}") + 1
        words = text[start : start + 80].split()[:MOST_NAME_WORDS] if start else []
        longer = (_NAME_END.sub("", " ".join(words[:n])) for n in range(len(words), 0, -1))
        for alias in dict.fromkeys([*longer, name]):
            found = self.scratch.db.execute(
                """SELECT rank - (author = ?2), author FROM aliases WHERE alias = ?1
                ORDER BY 1 LIMIT 2""",
                (alias.casefold(), alias),
            ).fetchall()
            if found:
                return found[0][1] if len(found) == 1 or found[0][0] < found[1][0] else None
        return None

    def name(self, author: str) -> str:
        """Return what a member was last called."""
        query = "SELECT name FROM people WHERE author = ?"
        found = self.scratch.db.execute(query, (author,)).fetchone()
        return str(found[0]) if found else author

    def line(self, key: str) -> Line:
        """Return a message by its id for the detector."""
        return self._lines("seq = ?", int(key))[0]

    def lines(self, channel: str, first: int, last: int) -> list[Line]:
        """Return a channel's messages between two places, both included."""
        return self._lines("sequence.channel = ? AND place BETWEEN ? AND ?", channel, first, last)

    def _lines(self, condition: str, *values: object) -> list[Line]:
        db = self.scratch.db
        rows = db.execute(
            f"""SELECT seq, id, messages.channel, place, author, time, text
            FROM sequence CROSS JOIN messages USING (seq) WHERE {condition} ORDER BY place""",  # noqa: S608
            values,
        ).fetchall()
        edits = "SELECT text FROM messages WHERE original = ? ORDER BY time, seq"
        return [
            Line(
                str(seq),
                own or str(place),
                channel,
                place,
                author,
                time,
                text,
                edits=tuple(edit for (edit,) in db.execute(edits, (seq,))),
            )
            for seq, own, channel, place, author, time, text in rows
        ]
