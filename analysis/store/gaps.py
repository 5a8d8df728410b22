"""Stretches of chat that were missed. They shrink with each saved batch, so a crash loses none."""

from dataclasses import dataclass, field
from typing import NamedTuple

from analysis.store.database import Database, Write


class Gap(NamedTuple):
    """A channel's messages between two ids, exclusive."""

    server: int
    channel: int
    after: int
    before: int


@dataclass(slots=True)
class GapChanges:
    """What a batch does to the gaps."""

    opened: list[Gap] = field(default_factory=list)
    ending: list[tuple[Gap, int]] = field(default_factory=list)
    """Each fetched gap, with the last message of it that was queued."""
    judged: list[tuple[int, int, int]] = field(default_factory=list)
    """The server, channel and id of each missed message that has now been judged."""

    def __bool__(self) -> bool:
        return bool(self.opened or self.ending or self.judged)

    async def save(self, write: Write) -> None:
        """Apply the changes, and drop the gaps that have closed."""
        await write("INSERT OR IGNORE INTO gaps VALUES (?, ?, ?, ?)", self.opened)
        await write(
            "UPDATE OR REPLACE gaps SET before_id = ?4 + 1 "
            "WHERE server = ?1 AND channel = ?2 AND before_id = ?3",
            [(gap.server, gap.channel, gap.before, last) for gap, last in self.ending],
        )
        await write(
            "UPDATE gaps SET after_id = ?3 "
            "WHERE server = ?1 AND channel = ?2 AND after_id < ?3 AND ?3 < before_id",
            self.judged,
        )
        servers = {gap.server for gap, _ in self.ending} | {entry[0] for entry in self.judged}
        await write(
            "DELETE FROM gaps WHERE server = ? AND after_id + 1 >= before_id",
            [(server,) for server in servers],
        )


async def open_gaps(database: Database, server: int) -> list[Gap]:
    """Return what an earlier run left unread."""
    rows = await database.run("SELECT * FROM gaps WHERE server = ?", (server,))
    return [Gap(*row) for row in rows]
