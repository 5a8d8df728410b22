"""Decides when cards are sent: new ones at once, edits at a pace, and failures after a wait."""

import asyncio
import logging
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from typing import TYPE_CHECKING

import aiohttp
import discord

from analysis.live.faults import log_fault
from bot.discord.access import is_restricted
from bot.discord.alerts.card import case_from, case_on
from bot.discord.alerts.delivery import Delivery, alert_channel
from models.errors import SimmerError

if TYPE_CHECKING:
    from bot.discord.client import Simmer

log = logging.getLogger(__name__)

EDIT_SECONDS = 5
FIRST_WAIT, LONGEST_WAIT = 4, 300
ATTEMPT_SECONDS = 20
MOST_OLD_CARDS = 1000


@dataclass(slots=True)
class _Line:
    """One server's deliveries. They never wait for another server's."""

    task: asyncio.Task[None] | None = None
    due: bool = False
    review: bool = False
    not_before: float = 0
    failures: int = 0
    problem: str | None = None
    sent: dict[int, float] = field(default_factory=dict)


def _explain(error: Exception) -> str:
    if isinstance(error, SimmerError):
        return str(error)
    if isinstance(error, discord.HTTPException):
        return f"Discord refused a card ({error.status}, code {error.code}). It will be retried."
    if not isinstance(error, OSError | aiohttp.ClientError):
        log_fault(log, "to deliver a card", error)
    return f"A card could not be sent ({type(error).__name__}). It will be retried."


def _holds_all_up(error: Exception) -> bool:
    """Say whether the server's other cards would fail too, as they would not after a bad card."""
    if isinstance(error, discord.HTTPException):
        return error.status != HTTPStatus.BAD_REQUEST
    return isinstance(error, SimmerError | OSError | aiohttp.ClientError)


class Outbox:
    """The database says which cards are due, so nothing here needs to survive a restart."""

    def __init__(self, bot: "Simmer") -> None:
        self._bot = bot
        self._lines: defaultdict[int, _Line] = defaultdict(_Line)

    def problem(self, server: int) -> str | None:
        """Say why a server's last delivery failed."""
        return self._lines[server].problem

    def wake(self, server: int, *, at_once: int | None = None) -> None:
        """Note that cards are due. The card of case `at_once` does not wait its turn."""
        line = self._lines[server]
        line.due = True
        line.sent.pop(at_once or 0, None)
        self._start(server, line)

    def review(self, server: int) -> None:
        """Check soon which cards must be restricted, and retry any that failed."""
        line = self._lines[server]
        line.review = line.due = True
        line.not_before = 0

    def tick(self) -> None:
        """Start the deliveries whose wait is over."""
        for server, line in self._lines.items():
            self._start(server, line)

    def forget(self, server: int) -> None:
        """Drop a server."""
        if (line := self._lines.pop(server, None)) and line.task:
            line.task.cancel()

    async def close(self, seconds: float) -> None:
        """Give the deliveries under way some time to finish. The next run does the rest."""
        if tasks := [line.task for line in self._lines.values() if line.task]:
            await asyncio.wait(tasks, timeout=seconds)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def _start(self, server: int, line: _Line) -> None:
        if line.due and not line.task and self._bot.now() >= line.not_before:
            guild = self._bot.get_guild(server)
            if guild and not guild.unavailable:
                line.task = asyncio.create_task(self._work(guild, line))

    async def _work(self, guild: discord.Guild, line: _Line) -> None:
        try:
            await self._deliver_all(guild, line)
        except Exception as error:  # noqa: BLE001 (whatever it was, the cards are still due)
            problem = _explain(error)
            if problem != line.problem:
                log.warning("Alerts for server %d are held up. %s", guild.id, problem)
            wait = min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(line.failures, 10))
            line.problem, line.not_before, line.due = problem, self._bot.now() + wait, True
            line.failures += 1
        else:
            if line.problem:
                log.info("Alerts for server %d are delivered again.", guild.id)
            line.problem, line.failures = None, 0
        finally:
            line.task = None

    async def _deliver_all(self, guild: discord.Guild, line: _Line) -> None:
        cases, failed, fault = self._bot.store.cases, set[int](), None
        while True:
            line.due = False
            if line.review:
                await self._review(guild, line)
            due, now = await cases.due(guild.id), self._bot.now()
            line.sent = {case: at for case, at in line.sent.items() if now - at < EDIT_SECONDS}
            ready = next((c for c in due if c not in line.sent and c not in failed), None)
            if ready is None and not line.due:
                line.due = bool(due)
                break
            if ready is None or not (case := await cases.get(guild.id, ready)):
                continue
            line.sent[ready] = now
            try:
                async with asyncio.timeout(ATTEMPT_SECONDS):
                    await Delivery(self._bot, guild, case).run()
            except Exception as error:
                line.sent.pop(ready, None)
                if _holds_all_up(error):
                    raise
                fault = error
                failed.add(ready)
        if fault:
            raise fault
        # So that the log tells of a broken channel before an alert needs it.
        if channel := self._bot.store.servers[guild.id].alert_channel:
            alert_channel(guild, channel)

    async def _review(self, guild: discord.Guild, line: _Line) -> None:
        line.review = False
        try:
            await self._touch_outdated(guild)
        except Exception:
            line.review = True
            raise

    async def _touch_outdated(self, guild: discord.Guild) -> None:
        """Make due each card that shows more or less than permissions now allow."""
        cards = await self._bot.store.cases.cards(guild.id)
        ids = {channel for _, channels, _, _ in cards for channel in channels}
        spots = {spot.id: spot for spot in await self._bot.spots(guild, ids)}
        verdict = cache(is_restricted)
        for case, channels, card_channel, restricted in cards:
            if (alerts := guild.get_channel(card_channel)) and restricted != any(
                verdict(spots[id_], alerts, shown=not restricted) for id_ in channels
            ):
                await self._bot.store.cases.touch(guild.id, case)

    async def restrict_old_cards(self, channel: discord.TextChannel) -> None:
        """Take up the cards that have outlived their cases, in a channel that has been opened."""
        guild, cases = channel.guild, self._bot.store.cases
        async for message in channel.history(limit=MOST_OLD_CARDS):
            if message.author.id == guild.me.id and (case := case_on(message)):
                await cases.adopt(case_from(message, guild.id, case, self._bot.now()))
        self.review(guild.id)
