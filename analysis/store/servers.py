"""Each server's own settings and opt-outs, held in memory and written through."""

import asyncio
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from analysis.detection.tuning import Sensitivity
from analysis.messages import Reading
from analysis.store.database import Database

QUIET_SECONDS = 3600


class ServerSettings(BaseModel):
    """What a server's managers and moderators have chosen."""

    model_config = ConfigDict(frozen=True)

    bot: int | None = None
    """The account that serves it, so that another token never looks like a removal."""
    alert_channel: int | None = None
    ping_role: int | None = None
    since: float | None = None
    """When it was first set up. Nothing earlier is watched."""
    sensitivity: Sensitivity = Sensitivity.NORMAL
    channel_sensitivity: dict[int, Sensitivity] = {}
    ignored: frozenset[int] = frozenset()
    moderator_roles: frozenset[int] = frozenset()
    history: bool = True
    quiet_until: dict[int, float] = {}

    def level_in(self, channel: int, parent: int | None = None) -> Sensitivity:
        """Return a channel's sensitivity, which a thread inherits."""
        levels = self.channel_sensitivity
        return levels.get(channel) or levels.get(parent or 0) or self.sensitivity

    def sensitivity_for(self, reading: Reading) -> Sensitivity | None:
        """Return the level where a message was sent, or None while that channel is quieted."""
        if reading.time < self.quiet_until.get(int(reading.channel), 0):
            return None
        return self.level_in(int(reading.channel), int(reading.parent or 0))


class SlowMode(NamedTuple):
    """A slow mode that Simmer set and has to undo."""

    server: int
    channel: int
    earlier: int
    applied: int
    until: float


_UNSET = ServerSettings()


class Servers:
    """Settings apply at once, since every reader asks here."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._changing = asyncio.Lock()
        self.known: dict[int, ServerSettings] = {}
        self.slow_modes: dict[int, SlowMode] = {}
        self._opted_out: set[tuple[int, int]] = set()

    async def load(self) -> None:
        """Read all from the database."""
        run = self._database.run
        rows = await run("SELECT server, settings FROM servers")
        self.known = {server: ServerSettings.model_validate_json(text) for server, text in rows}
        self._opted_out = set(await run("SELECT server, member FROM opt_outs"))
        self.slow_modes = {row[1]: SlowMode(*row) for row in await run("SELECT * FROM slow_modes")}

    def forget(self, server: int) -> None:
        """Drop a server from memory, once its rows are gone."""
        self.known.pop(server, None)
        self.slow_modes = {c: slow for c, slow in self.slow_modes.items() if slow.server != server}
        self._opted_out = {key for key in self._opted_out if key[0] != server}

    def __getitem__(self, server: int | str) -> ServerSettings:
        return self.known.get(int(server), _UNSET)

    async def change(self, server: int, **changes: Any) -> ServerSettings:
        """Change some settings. A function is given the old value, and returns the new."""
        async with self._changing:
            old = self[server]
            for name, change in changes.items():
                if callable(change):
                    changes[name] = change(getattr(old, name))
            new = old.model_copy(update=changes)
            await self._database.run(
                "REPLACE INTO servers VALUES (?, ?)", (server, new.model_dump_json())
            )
            self.known[server] = new
            return new

    async def quiet(self, server: int, channels: list[int], now: float) -> None:
        """Let only threats open an incident in some channels, for a while."""
        fresh = dict.fromkeys(channels, now + QUIET_SECONDS)
        await self.change(
            server, quiet_until=lambda old: {c: end for c, end in old.items() if end > now} | fresh
        )

    def has_opted_out(self, server: int | str, member: int | str) -> bool:
        """Say whether a member has turned their own history off."""
        return (int(server), int(member)) in self._opted_out

    def keeps_history(self, server: int | str, member: int | str) -> bool:
        """Say whether a member's scores may be stored."""
        return self[server].history and not self.has_opted_out(server, member)

    async def set_opted_out(self, server: int, member: int, *, opted_out: bool) -> None:
        """Record a member's choice."""
        key = (server, member)
        if opted_out:
            await self._database.run("REPLACE INTO opt_outs VALUES (?, ?)", key)
            self._opted_out.add(key)
        else:
            await self._database.run("DELETE FROM opt_outs WHERE server = ? AND member = ?", key)
            self._opted_out.discard(key)

    async def save_slow_mode(self, slow: SlowMode) -> None:
        """Remember to undo a slow mode."""
        await self._database.run("REPLACE INTO slow_modes VALUES (?, ?, ?, ?, ?)", slow)
        self.slow_modes[slow.channel] = slow

    async def drop_slow_mode(self, slow: SlowMode) -> None:
        """Forget a slow mode."""
        sql = "DELETE FROM slow_modes WHERE server = ? AND channel = ?"
        await self._database.run(sql, slow[:2])
        self.slow_modes.pop(slow.channel, None)
