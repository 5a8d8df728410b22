"""Deletes data in small steps, so that scoring carries on between them."""

from analysis.detection import tuning
from analysis.store.cases import NAMES_MEMBER
from analysis.store.database import Database
from analysis.store.readings import DAY, HOUR, first_id

_TABLES = (
    "readings", "hours", "days", "baselines", "cases", "channels", "opt_outs", "slow_modes",
    "gaps", "servers",
)  # fmt: skip
# The row stays, since it is what stops a second card if the incident reopens.
_BLANK_CLOSED = (
    "UPDATE cases SET incident = NULL, actions = '[]' "
    "WHERE server = ?1 AND incident ->> 'state' = 'closed' AND shown = version"
)
_OF_OPTED_OUT = (
    "EXISTS (SELECT 1 FROM opt_outs WHERE opt_outs.server = ?1 "  # noqa: S608 (constants)
    f"AND {NAMES_MEMBER.format('opt_outs.member')})"
)


async def expire(
    database: Database, server: int, now: float, retention: float, *, history: bool
) -> None:
    """Delete a server's rows that are past their time. Call `scrub` afterwards."""
    oldest, horizon = now - retention, now - tuning.HORIZON
    steps = {
        "DELETE FROM readings WHERE server = ?1 AND id < ?2": first_id(oldest),
        "UPDATE readings INDEXED BY readings_with_target SET target = NULL "
        "WHERE server = ?1 AND target IS NOT NULL AND time < ?2": horizon * 1000,
        "DELETE FROM gaps WHERE server = ?1 AND before_id < ?2": first_id(horizon),
        "DELETE FROM hours WHERE server = ?1 AND hour < ?2": oldest // HOUR,
        "DELETE FROM days WHERE server = ?1 AND day < ?2": oldest // DAY,
        "DELETE FROM baselines WHERE server = ?1 AND last_at < ?2": oldest,
        "DELETE FROM cases WHERE server = ?1 AND last_at < ?2": oldest,
        "DELETE FROM channels WHERE server = ?1 AND last_at < ?2": oldest,
        f"{_BLANK_CLOSED} AND last_at < ?2 AND {_OF_OPTED_OUT if history else 'TRUE'}": horizon,
    }
    for sql, limit in steps.items():
        await database.in_steps(sql, (server, limit))


async def erase_member(database: Database, server: int, member: int) -> int:
    """Delete what is kept of a member, except in open incidents, and count their messages."""
    key = (server, member)
    count = await database.in_steps(
        "DELETE FROM readings INDEXED BY readings_by_author WHERE server = ? AND author = ?", key
    )
    for sql in (
        "UPDATE readings INDEXED BY readings_with_target SET target = NULL "
        "WHERE server = ? AND target IS NOT NULL AND target = ?",
        "DELETE FROM baselines WHERE server = ? AND scope = 'member' AND id = ?",
        f"{_BLANK_CLOSED} AND {NAMES_MEMBER.format('?2')}",
        "UPDATE cases SET actions = '[]' "
        "WHERE server = ? AND incident IS NULL AND shown = version AND instr(actions, ?)",
    ):
        await database.in_steps(sql, key)
    await database.scrub()
    return count


async def erase_history(database: Database, server: int) -> None:
    """Delete what is kept of all of a server's members, except in open incidents."""
    for sql in (
        "DELETE FROM readings WHERE server = ?",
        "DELETE FROM baselines WHERE server = ? AND scope = 'member'",
        _BLANK_CLOSED,
    ):
        await database.in_steps(sql, (server,))
    await database.scrub()


async def erase_server(database: Database, server: int) -> None:
    """Delete all of a server. Its settings go last, so an interrupted erasure is taken up again."""
    for table in _TABLES:
        await database.in_steps(f"DELETE FROM {table} WHERE server = ?", (server,))  # noqa: S608
    await database.scrub()
