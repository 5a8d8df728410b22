"""Counts once what several files hold."""

from array import array
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from sqlcipher3 import Connection

from analysis.logs.entries import LogFile

ZONE_STEP = 15
"""Every time zone is a multiple of this many minutes from every other."""
WIDEST_ZONES = 26 * 60
FEWEST_SHIFTED = 3
PLENTY = 5


@dataclass(frozen=True, slots=True)
class Span:
    """The rows that a file became."""

    file: LogFile
    first: int
    last: int


def drop_repeated_ids(db: Connection) -> int:
    """Keep one row for each text of a message, mark the later ones as edits, and count the rest."""
    db.execute("CREATE INDEX by_id ON messages (id, channel, author, time) WHERE id NOT NULL")
    rows = db.execute(
        """SELECT id, channel, author, seq, text
        FROM (SELECT id, channel, author FROM messages WHERE id NOT NULL
              GROUP BY id, channel, author HAVING count(*) > 1)
        CROSS JOIN messages USING (id, channel, author) WHERE messages.id NOT NULL"""
    )
    copies, edits, originals = array("q"), array("q"), array("q")
    # The index gives each message's rows in order of time.
    for _, versions in groupby(rows, itemgetter(0, 1, 2)):
        seen: set[str] = set()
        for *_, seq, text in versions:
            if not seen:
                original = seq
            elif text in seen:
                copies.append(seq)
            else:
                edits.append(seq)
                originals.append(original)
            seen.add(text)
    db.executemany("DELETE FROM messages WHERE seq = ?", zip(copies))
    db.executemany(
        "UPDATE messages SET original = ? WHERE seq = ?", zip(originals, edits, strict=True)
    )
    return len(copies)


class Overlaps:
    """Finds the CSV rows that an earlier file holds, by author, text and minute.

    CSV names no channel or zone. Files that agree on most rows where their times overlap are of
    one channel, and if they agree only when one is shifted, that one was written in another zone.
    """

    def __init__(self, db: Connection, guessed: set[str]) -> None:
        self._db, self._guessed = db, guessed
        self.renamed: dict[str, str] = {}
        self.copies = 0
        db.executescript(
            """CREATE TABLE marks (seq INTEGER PRIMARY KEY, mark INTEGER, minute INTEGER, channel);
            CREATE INDEX by_mark ON marks (mark, minute);
            CREATE INDEX by_minute ON marks (channel, minute);
            CREATE TABLE fresh (seq INTEGER PRIMARY KEY, mark INTEGER, minute INTEGER);"""
        )

    def add(self, span: Span, channel: str) -> None:
        """Take the next export, and drop its copies. Give JSON first, then CSV by starting time."""
        db = self._db
        self._mark(span)
        channel, shift = self._current(channel), 0
        if span.file.is_csv and (matches := self._matches(span, channel)):
            shift = next(iter(matches.values()))
            for other in matches:
                channel = self._join(channel, other)
            copies = """SELECT fresh.seq FROM fresh CROSS JOIN marks INDEXED BY by_mark USING (mark)
                WHERE marks.minute = fresh.minute + ? AND channel = ?"""
            for table in ("messages", "fresh"):
                query = f"DELETE FROM {table} WHERE seq IN ({copies})"  # noqa: S608
                dropped = db.execute(query, (shift, channel)).rowcount
            self.copies += dropped
        if shift:
            db.execute(
                "UPDATE messages SET time = time + ? WHERE seq BETWEEN ? AND ?",
                (shift * 60, span.first, span.last),
            )
        db.execute("INSERT INTO marks SELECT seq, mark, minute + ?, ? FROM fresh", (shift, channel))

    def finish(self) -> None:
        """Give joined channels one id."""
        if self.renamed:
            self._db.create_function("current", 1, self._current)
            self._db.execute(
                "UPDATE messages SET channel = current(channel) WHERE channel != current(channel)"
            )

    def _current(self, channel: str) -> str:
        while channel in self.renamed:
            channel = self.renamed[channel]
        return channel

    def _mark(self, span: Span) -> None:
        """Fingerprint a file's rows, numbering repeats so that a flood stays a flood."""
        repeats: Counter[int] = Counter()
        current = None

        def marked(row: tuple[int, float, str, str]) -> tuple[int, int, int]:
            nonlocal current
            seq, time, username, text = row
            if (minute := int(time // 60)) != current:
                current = minute
                repeats.clear()
            said = hash((username.partition("#")[0], " ".join(text.split())))
            repeats[said] += 1
            return seq, hash((said, repeats[said], minute % ZONE_STEP)), minute

        self._db.execute("DELETE FROM fresh")
        rows = self._db.execute(
            "SELECT seq, time, username, text FROM messages WHERE seq BETWEEN ? AND ?",
            (span.first, span.last),
        )
        self._db.executemany("INSERT INTO fresh VALUES (?, ?, ?)", map(marked, rows))

    def _matches(self, span: Span, channel: str) -> dict[str, int]:
        """Return the channels that the file is part of, with the shift in minutes for each."""
        votes = self._db.execute(
            """SELECT channel, marks.minute - fresh.minute AS shift, count(*) AS shared
            FROM fresh CROSS JOIN marks INDEXED BY by_mark USING (mark)
            WHERE marks.minute BETWEEN fresh.minute - ?1 AND fresh.minute + ?1
            GROUP BY channel, shift ORDER BY shared DESC, abs(shift)""",
            (0 if span.file.calendar.zoned else WIDEST_ZONES,),
        ).fetchall()
        matches: dict[str, int] = {}
        for other, shift, shared in votes:
            may_be = other == channel or {other, channel} & self._guessed
            if other in matches or not may_be or (shift and shared < FEWEST_SHIFTED):
                continue
            if (other == channel and not shift) or self._agree(other, shift, shared):
                matches[other] = shift
        return matches

    def _agree(self, other: str, shift: int, shared: int) -> bool:
        """Tell an overlap from someone posting the same words in two channels."""
        ours, theirs = self._db.execute(
            """SELECT (SELECT count(*) FROM fresh WHERE minute + :shift
                    BETWEEN (SELECT min(minute) FROM marks WHERE channel = :other)
                    AND (SELECT max(minute) FROM marks WHERE channel = :other)),
                (SELECT count(*) FROM marks WHERE channel = :other AND minute
                    BETWEEN (SELECT min(minute) FROM fresh) + :shift
                    AND (SELECT max(minute) FROM fresh) + :shift)""",
            {"shift": shift, "other": other},
        ).fetchone()
        return bool(2 * shared > (min if shared >= PLENTY else max)(ours, theirs))

    def _join(self, channel: str, other: str) -> str:
        if channel == other or not {channel, other} & self._guessed:
            return channel
        old, new = (channel, other) if channel in self._guessed else (other, channel)
        self.renamed[old] = new
        self._db.execute("UPDATE marks SET channel = ? WHERE channel = ?", (new, old))
        return new
