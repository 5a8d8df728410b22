"""Reads every file of a log before anything is scored, so that a broken row is found at once."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from sqlcipher3 import Connection, OperationalError

from analysis.files.opening import unpacked
from analysis.logs.chatlog import ChatLog
from analysis.logs.dates import DateOrder
from analysis.logs.entries import Channel, LogFile
from analysis.logs.overlaps import Overlaps, Span, drop_repeated_ids
from analysis.logs.scratch import Scratch
from analysis.logs.sources import Source, reader_for
from models.errors import SimmerError

Progress = Callable[[float], object]
"""Is told the share of the work that is done."""

BATCH = 500
CSV_NOTE = (
    "CSV does not mark bots, system messages or replies, so bots and notices count as members' "
    "messages. A JSON export is more exact."
)
ZONE_NOTE = "Times without a zone are taken as UTC."


def load_log(
    sources: Sequence[Source], order: DateOrder | None = None, progress: Progress = float
) -> ChatLog:
    """Merge files by time, counting overlaps once. `order` settles dates that a file does not."""
    scratch = Scratch()
    try:
        return _load(scratch, sources, order, progress)
    except OperationalError as error:
        scratch.close()
        raise SimmerError(
            f"Cannot sort the log in the temporary folder ({error}): "
            "free some space, or set TMPDIR to a larger disk."
        ) from error
    except BaseException:
        scratch.close()
        raise


def _load(
    scratch: Scratch, sources: Sequence[Source], order: DateOrder | None, progress: Progress
) -> ChatLog:
    db = scratch.db
    spans = list(_read(db, sources, progress))
    files = [span.file for span in spans]
    notes = list(_settle_dates(db, spans, order))
    notes += [CSV_NOTE] * any(file.is_csv for file in files)
    notes += [ZONE_NOTE] * any(not file.calendar.zoned for file in files)

    left_out = sum((file.left_out for file in files), Counter())
    left_out["repeated"] = drop_repeated_ids(db)
    spans.sort(key=lambda span: _start(db, span))
    exports = sorted((span for span in spans if span.file.channel), key=_precision)
    channels: dict[str, Channel] = {}
    for channel in filter(None, (span.file.channel for span in exports)):
        channels.setdefault(channel.id, channel)
    if len(exports) > 1 and exports[-1].file.is_csv:
        overlaps = Overlaps(db, {key for key, channel in channels.items() if channel.guessed})
        for span in exports:
            if span.file.channel:
                overlaps.add(span, span.file.channel.id)
        overlaps.finish()
        left_out["repeated"] += overlaps.copies

    _name_people(db)
    counts = _put_in_order(db, spans)
    known = {key: channels.get(key) or Channel(key, key) for key in counts}
    return ChatLog(scratch, known, counts, +left_out, notes)


def _read(db: Connection, sources: Sequence[Source], progress: Progress) -> Iterator[Span]:
    """Store each file's entries, and yield the files that have any or left any out."""
    total, done, count = sum(source.size for source in sources) or 1, 0, 0
    for source in sources:
        file, first = LogFile(source.name), count + 1
        with source.open() as raw, unpacked(raw, source.name) as content:
            entries = reader_for(content, source.name)(content, file)
            while batch := list(islice(entries, BATCH)):
                db.executemany(
                    "INSERT INTO messages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
                    batch,
                )
                count += len(batch)
                if source.size and not raw.closed:
                    progress((done + raw.tell()) / total)
        done += source.size
        if count >= first or file.left_out:
            yield Span(file, first, count)


def _settle_dates(db: Connection, spans: list[Span], asked: DateOrder | None) -> Iterator[str]:
    calendars = [span.file.calendar for span in spans]
    inferred: dict[tuple[DateOrder, str], list[str]] = {}
    for span in spans:
        order, reason = span.file.calendar.settle(asked, calendars)
        if order is DateOrder.MDY:
            db.execute(
                "UPDATE messages SET time = month_first WHERE seq BETWEEN ? AND ?",
                (span.first, span.last),
            )
        if reason:
            inferred.setdefault((order, reason), []).append(span.file.name)
    for (order, reason), (name, *more) in inferred.items():
        first = "day" if order is DateOrder.DMY else "month"
        others = f" and {len(more)} more" if more else ""
        yield f"{name}{others}: read {first} first, as {reason}. --date-order overrides that."


def _start(db: Connection, span: Span) -> tuple[float, float]:
    """Give the time of a file's first and last row, which rank files whose rows tie."""
    start, end = db.execute(
        "SELECT min(time), max(time) FROM messages WHERE seq BETWEEN ? AND ?",
        (span.first, span.last),
    ).fetchone()
    return start or 0.0, end or 0.0


def _precision(span: Span) -> tuple[bool, bool]:
    return span.file.is_csv, not span.file.calendar.zoned


def _name_people(db: Connection) -> None:
    """Record what each author is called, and give CSV authors the ids that JSON shows."""
    db.create_function("fold", 1, str.casefold)
    db.create_function("bare", 1, lambda name: name.partition("#")[0])
    db.executescript(
        """
        CREATE TABLE names (username TEXT, author TEXT, nickname TEXT, latest REAL);
        INSERT INTO names SELECT username, author, nickname, max(time) FROM messages
            WHERE nickname NOT NULL GROUP BY author, username, nickname;
        CREATE INDEX by_username ON names (username);
        UPDATE messages SET author = (SELECT author FROM names WHERE username = messages.username)
            WHERE id IS NULL AND username IN (SELECT username FROM names);
        INSERT OR REPLACE INTO people SELECT author, nickname FROM names ORDER BY latest;
        INSERT OR IGNORE INTO people SELECT author, author FROM messages;
        INSERT OR IGNORE INTO aliases
            SELECT fold(author), 0, author FROM people
            UNION ALL SELECT fold(username), 1, author FROM names
            UNION ALL SELECT fold(nickname), 2, author FROM names
            UNION ALL SELECT fold(bare(author)), 3, author FROM people WHERE instr(author, '#')
            UNION ALL SELECT fold(bare(username)), 3, author FROM names;
        """
    )


def _put_in_order(db: Connection, spans: list[Span]) -> Counter[str]:
    """Number the rows by time, ties keeping their order, and count each channel's messages."""
    counts: Counter[str] = Counter()

    def placed(row: tuple[int, str, bool]) -> tuple[int, str, int | None]:
        seq, channel, is_new = row
        counts[channel] += is_new
        return seq, channel, counts[channel] if is_new else None

    db.executemany("INSERT INTO files VALUES (?, ?, NULL)", [(s.first, s.last) for s in spans])
    rows = db.execute(
        """SELECT seq, channel, original IS NULL FROM files CROSS JOIN messages
        ON seq BETWEEN first AND last ORDER BY time, original NOT NULL, rank, seq"""
    )
    db.executemany("INSERT INTO sequence VALUES (NULL, ?, ?, ?)", map(placed, rows))
    db.executescript(
        """CREATE INDEX by_seq ON sequence (seq);
        CREATE INDEX by_original ON messages (original) WHERE original NOT NULL;
        CREATE INDEX by_place ON sequence (channel, place);"""
    )
    return counts
