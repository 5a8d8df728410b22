"""Stored scores: a row for each message, and totals for each channel, hour and day."""

import json
from collections import Counter
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from analysis.detection import tuning
from analysis.detection.blows import is_blow
from analysis.messages import Mood, Reading
from analysis.store.database import Database, Write

HOUR, DAY = 3600, 86400
PAGE = 2000
MOST_RESTORED = 20_000
"""Of one server, so that a restart after a raid needs no more memory than the raid did."""
_SNOWFLAKE_EPOCH = 1_420_070_400
_COLUMNS = (
    "server, id, channel, author, target, parent, time, emotion, "
    "valence, arousal, dominance, anger, hostility, threat, directed, playful, hate, plea"
)
_SELECT = f"SELECT {_COLUMNS} FROM readings"  # noqa: S608 (a constant)
_AMONG = "IN (SELECT value FROM json_each(?))"


class Place(NamedTuple):
    """A channel or thread that Simmer has read, and how far."""

    server: int
    channel: int
    parent: int | None
    private: bool
    last_message: int
    last_at: float


class Tally(NamedTuple):
    """What became of a server's messages."""

    scored: int = 0
    unscored: int = 0
    shed: int = 0


def first_id(time: float) -> int:
    """Return the lowest id that a message sent at this time can have."""
    return int((time - _SNOWFLAKE_EPOCH) * 1000) << 22


def _row(r: Reading) -> tuple[Any, ...]:
    scores = (*r.mood, r.threat, r.directed, r.playful, r.hate, r.plea)
    ids = (r.server, r.id, r.channel, r.author, r.target if is_blow(r) else None, r.parent)
    return (*ids, round(r.time * 1000), r.emotion, *(round(score * 1000) for score in scores))


def _reading(row: Sequence[Any]) -> Reading:
    server, message, channel, author, target, parent, time, emotion, *stored = row
    scores = [score / 1000 for score in stored]
    threat, directed, playful, hate, plea = scores[5:]
    return Reading(
        str(message), str(server), str(channel), str(author), time / 1000, Mood(*scores[:5]),
        emotion, threat, directed, playful, hate, plea,
        target and str(target), parent and str(parent),
    )  # fmt: skip


def _in_order(newest_first: Sequence[Any]) -> list[Reading]:
    return sorted(map(_reading, reversed(newest_first)), key=lambda reading: reading.time)


class Readings:
    """Rows of another scorer are left out of all but exports, or they would look like drift."""

    def __init__(self, database: Database, scorer: int) -> None:
        self._database, self._scorer = database, scorer

    async def known(self, keys: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Reading]:
        """Return what is stored for any of these (server, message) pairs."""
        rows = await self._database.run(
            f"{_SELECT} WHERE (server, id) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?))",  # noqa: S608
            (json.dumps([(int(server), int(message)) for server, message in keys]),),
        )
        return {(reading.server, reading.id): reading for reading in map(_reading, rows)}

    async def save(self, write: Write, readings: Sequence[Reading]) -> None:
        """Store readings, each in place of any earlier version."""
        await write(
            f"REPLACE INTO readings ({_COLUMNS}, scorer) VALUES ({'?, ' * 18}?)",  # noqa: S608
            [(*_row(reading), self._scorer) for reading in readings],
        )

    async def add_to_hours(
        self, write: Write, changes: Iterable[tuple[Reading | None, Reading]]
    ) -> None:
        """Count new messages, and edits that turned hostile, given as (before, after)."""
        messages: Counter[tuple[str, int, str]] = Counter()
        hostile: Counter[tuple[str, int, str]] = Counter()
        for before, after in changes:
            key = (after.server, int((before or after).time // HOUR), after.channel)
            messages[key] += before is None
            was_hostile = before is not None and before.mood.hostility >= tuning.CUE
            hostile[key] += after.mood.hostility >= tuning.CUE and not was_hostile
        await write(
            "INSERT INTO hours VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
            "SET messages = messages + excluded.messages, hostile = hostile + excluded.hostile",
            [(*key, self._scorer, count, hostile[key]) for key, count in messages.items()],
        )

    async def to_restore(self, server: int, now: float, window: float) -> list[Reading]:
        """Return what the detector needs after a restart, in order of time."""
        rows = await self._database.query(
            f"{_SELECT} WHERE server = ? AND id >= ? AND scorer = ? "
            "AND (target IS NOT NULL OR time >= ?) ORDER BY id DESC "
            f"LIMIT {MOST_RESTORED}",
            (server, first_id(now - tuning.HORIZON), self._scorer, (now - window) * 1000),
        )
        return _in_order(rows)

    async def of_member(
        self,
        server: int,
        member: int,
        channels: Collection[int],
        span: tuple[float, float],
        most: int,
    ) -> list[Reading]:
        """Return a member's latest readings in some channels, in order of time."""
        rows = await self._database.query(
            f"{_SELECT} INDEXED BY readings_by_author WHERE server = ? AND author = ? "
            f"AND id >= ? AND id < ? AND scorer = ? AND channel {_AMONG} ORDER BY id DESC LIMIT ?",
            (server, member, *map(first_id, span), self._scorer, json.dumps([*channels]), most),
        )
        return _in_order(rows)

    async def pages(
        self, server: int, since: float = 0, member: int | None = None
    ) -> AsyncIterator[list[Reading]]:
        """Yield a server's readings, or all that any scorer stored of one member, in order."""
        after = first_id(since) - 1
        which = "INDEXED BY readings_by_author WHERE author = ?" if member else "WHERE scorer = ?"
        sql = f"{_SELECT} {which} AND server = ? AND id > ? ORDER BY id LIMIT {PAGE}"
        while rows := await self._database.query(sql, (member or self._scorer, server, after)):
            after = rows[-1][1]
            yield [_reading(row) for row in rows]

    async def latest(
        self, server: int, since: float, channel: int | None, most: int
    ) -> tuple[int, AsyncIterator[list[Reading]]]:
        """Count a server's or a channel's readings from a time on, and give the last `most`."""
        which = (
            "WHERE server = ?1 AND id > ?2 AND scorer = ?3 "
            "AND (?4 IS NULL OR ?4 IN (channel, parent))"
        )
        query = self._database.query

        def past(id_: int) -> tuple[object, ...]:
            return server, id_, self._scorer, channel

        async def pages(after: int) -> AsyncIterator[list[Reading]]:
            while rows := await query(f"{_SELECT} {which} ORDER BY id LIMIT {PAGE}", past(after)):
                after = rows[-1][1]
                yield [_reading(row) for row in rows]

        start = first_id(since) - 1
        ((total,),) = await query(f"SELECT count(*) FROM readings {which}", past(start))  # noqa: S608
        if total > most:
            sql = f"SELECT id FROM readings {which} ORDER BY id DESC LIMIT 1 OFFSET {most}"  # noqa: S608
            ((start,),) = await query(sql, past(start)) or [(start,)]
        return total, pages(start)

    async def count(self, server: int, member: int) -> int:
        """Count the messages stored for a member."""
        sql = "SELECT count(*) FROM readings WHERE server = ? AND author = ?"
        return int((await self._database.query(sql, (server, member)))[0][0])

    async def totals(
        self, server: int, channels: Collection[int], since: float, recent: float
    ) -> tuple[list[Any], list[Any]]:
        """Return (hour, messages, hostile) rows, and (channel, is recent, messages, hostile)."""
        rest = (
            "sum(messages), sum(hostile) FROM hours "
            f"WHERE server = ? AND hour >= ? AND scorer = ? AND channel {_AMONG}"
        )
        values = (server, since // HOUR, self._scorer, json.dumps([*channels]))
        query = self._database.query
        return (
            await query(f"SELECT hour, {rest} GROUP BY 1", values),
            await query(
                f"SELECT channel, hour >= ?, {rest} GROUP BY 1, 2", (recent // HOUR, *values)
            ),
        )

    async def places(self, server: int, among: Collection[int] | None = None) -> list[Place]:
        """Return the channels and threads that have been read."""
        sql = "SELECT * FROM channels WHERE server = ?"
        if among is None:
            rows = await self._database.query(sql, (server,))
        else:
            values = (server, json.dumps([*among]))
            rows = await self._database.run(f"{sql} AND channel {_AMONG}", values)
        return [Place(*row) for row in rows]

    async def tally(self, server: int, since: float) -> Tally:
        """Add up the days from a time on."""
        ((*counts,),) = await self._database.run(
            "SELECT total(scored), total(unscored), total(shed) FROM days "
            "WHERE server = ? AND day >= ?",
            (server, since // DAY),
        )
        return Tally(*map(int, counts))
