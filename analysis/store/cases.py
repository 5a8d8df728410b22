"""Incidents, with their cards and what moderators did about them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import MISSING, dataclass, field, fields
from typing import Any, Literal, NamedTuple

from analysis.detection.incidents import Incident
from analysis.store.database import Database, Write

Outcome = Literal["resolved", "dismissed"]

NAMES_MEMBER = (
    "EXISTS (SELECT 1 FROM json_tree(incident) WHERE atom = CAST({} AS TEXT) AND type = 'text')"
)
"""SQL that holds if a case's incident names a member, in any part."""


class Action(NamedTuple):
    """Something that a moderator did, or that happened to a case."""

    time: float
    moderator: int | None
    what: str
    subject: str = ""
    """Whom or where, which a restricted card leaves out."""


@dataclass(frozen=True, slots=True)
class Case:
    """An incident and its card. The incident is None once it has been erased or has expired."""

    server: int
    id: int
    incident: Incident | None
    channels: list[int]
    last_at: float
    version: int = 1
    shown: int = 0
    """The version that the card shows."""
    card_channel: int | None = None
    card_message: int | None = None
    posts: int = 0
    """How many cards it has had, which is more than one only if a card was deleted."""
    attempted_at: float | None = None
    """When a post began whose result is not known."""
    restricted: bool = False
    late: bool = False
    first_peak: float = 0.0
    threats_seen: int = 0
    pinged_at: float | None = None
    claimed_by: int | None = None
    outcome: Outcome | None = None
    outcome_at: float | None = None
    actions: list[Action] = field(default_factory=list)


_FIELDS = [column.name for column in fields(Case)]
_ADDED_SINCE = {f.name: f.default for f in fields(Incident) if f.default is not MISSING}
"""An incident saved by an older version lacks the newer fields."""
_SELECT = f"SELECT {', '.join(_FIELDS)} FROM cases"  # noqa: S608 (a constant)


def _case(row: Sequence[Any]) -> Case:
    stored = dict(zip(_FIELDS, row, strict=True))
    if stored["incident"]:
        stored["incident"] = Incident.from_json(_ADDED_SINCE | json.loads(stored["incident"]))
    stored["channels"] = json.loads(stored["channels"])
    stored["actions"] = [Action(*action) for action in json.loads(stored["actions"])]
    return Case(**stored)


class Cases:
    """Every change raises a case's version in the same statement, so no card is left stale."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, write: Write, incidents: Iterable[Incident]) -> None:
        """Store incidents as they now stand."""
        await write(
            "INSERT INTO cases (server, id, incident, channels, last_at) VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET incident = excluded.incident, last_at = excluded.last_at, "
            "channels = excluded.channels, version = version + 1",
            [
                (i.server, i.opened_by, json.dumps(i.to_json()), json.dumps(_places(i)), i.last_at)
                for i in incidents
            ],
        )

    async def _where(self, condition: str, *values: object) -> list[Case]:
        rows = await self._database.run(f"{_SELECT} WHERE {condition}", values)
        return [_case(row) for row in rows]

    async def get(self, server: int, case: int) -> Case | None:
        """Return one case."""
        return next(iter(await self._where("server = ? AND id = ?", server, case)), None)

    async def to_restore(self, server: int, since: float) -> list[Incident]:
        """Return the incidents that are not closed, or that could reopen."""
        cases = await self._where(
            "server = ? AND (last_at >= ? OR incident ->> 'state' != 'closed') ORDER BY last_at",
            server,
            since,
        )
        return [case.incident for case in cases if case.incident]

    async def due(self, server: int) -> list[int]:
        """Return the cases whose cards are out of date, those with no card yet first."""
        rows = await self._database.run(
            "SELECT id FROM cases WHERE server = ? AND shown < version "
            "ORDER BY card_message IS NOT NULL, id",
            (server,),
        )
        return [case for (case,) in rows]

    async def listed(self, server: int, member: int | None = None) -> list[tuple[int, list[int]]]:
        """Return the id and channels of each incident, open ones first and then the newest."""
        rows = await self._database.query(
            "SELECT id, channels FROM cases WHERE server = ?1 AND incident IS NOT NULL "  # noqa: S608
            f"AND (?2 IS NULL OR {NAMES_MEMBER.format('?2')}) "
            "ORDER BY outcome IS NOT NULL OR incident ->> 'state' = 'closed', "
            "last_at DESC, id DESC",
            (server, member),
        )
        return [(case, json.loads(channels)) for case, channels in rows]

    async def evidence_by(self, server: int, member: int) -> set[str]:
        """Return the ids of a member's messages that are part of an incident."""
        rows = await self._database.query(
            "SELECT value ->> 'id' FROM cases, json_each(incident, '$.evidence') "
            "WHERE server = ? AND value ->> 'author' = ?",
            (server, str(member)),
        )
        return {message for (message,) in rows}

    async def cards(self, server: int) -> list[tuple[int, list[int], int, bool]]:
        """Return the case, channels, own channel and restriction of each card that can change."""
        rows = await self._database.query(
            "SELECT id, channels, card_channel, restricted FROM cases "
            "WHERE server = ? AND card_message IS NOT NULL "
            "AND (incident IS NOT NULL OR NOT restricted)",
            (server,),
        )
        return [(case, json.loads(ids), card, bool(hidden)) for case, ids, card, hidden in rows]

    async def adopt(self, case: Case) -> None:
        """Give a card whose case has expired a row again, so that its buttons work."""
        await self._database.run(
            "INSERT OR IGNORE INTO cases "
            "(server, id, channels, last_at, card_channel, card_message, shown, posts) "
            "VALUES (?, ?, ?, ?, ?, ?, 1, 1)",
            (
                *(case.server, case.id, json.dumps(case.channels), case.last_at),
                *(case.card_channel, case.card_message),
            ),
        )

    async def note(self, case: Case, **columns: object) -> None:
        """Record how delivery stands, which is no change to what the card shows."""
        changes = ", ".join(f"{name} = ?" for name in columns)
        await self._database.run(
            f"UPDATE cases SET {changes} WHERE server = ? AND id = ?",  # noqa: S608 (our own names)
            (*columns.values(), case.server, case.id),
        )

    async def touch(self, server: int, case: int) -> None:
        """Make a card due."""
        sql = "UPDATE cases SET version = version + 1 WHERE server = ? AND id = ?"
        await self._database.run(sql, (server, case))

    async def act(
        self, case: Case, action: Action, vacant: Sequence[str] = (), **columns: object
    ) -> bool:
        """Record an action and say so, unless one of the `vacant` columns has been filled."""
        changes = "".join(f", {name} = ?" for name in columns)
        conditions = "".join(f" AND {name} IS NULL" for name in vacant)
        rows = await self._database.run(
            "UPDATE cases SET version = version + 1, "  # noqa: S608 (our own names)
            f"actions = json_insert(actions, '$[#]', json(?)){changes} "
            f"WHERE server = ? AND id = ?{conditions} RETURNING 1",
            (json.dumps(action), *columns.values(), case.server, case.id),
        )
        return bool(rows)

    async def last_ping(self, server: int) -> float:
        """Return when the server's role was last pinged."""
        sql = "SELECT coalesce(max(pinged_at), 0) FROM cases WHERE server = ?"
        return float((await self._database.run(sql, (server,)))[0][0])

    async def counts(self, server: int, since: float) -> tuple[int, ...]:
        """Count the alerts, and those marked not a problem, awaiting a card, and deleted."""
        (counts,) = await self._database.run(
            "SELECT count(*), total(outcome = 'dismissed'), "
            "total(card_message IS NULL AND shown < version), "
            "total(posts > (card_message IS NOT NULL)) "
            # An old card that was given a row again has neither a peak nor an incident.
            "FROM cases WHERE server = ? AND last_at >= ? AND (first_peak OR incident NOT NULL)",
            (server, since),
        )
        return tuple(map(int, counts))


def _places(incident: Incident) -> list[int]:
    """List every channel that an incident draws on, even past the most that it names."""
    named = (*incident.channels, *(evidence.channel for evidence in incident.evidence))
    return list(dict.fromkeys(map(int, named)))
