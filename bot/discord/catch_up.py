"""Reads, from history, what was said while Simmer was down or its gateway session was lost."""

import asyncio
import logging
from contextlib import suppress
from typing import TYPE_CHECKING

import aiohttp
import discord

from analysis.detection.tuning import HORIZON
from analysis.live.faults import log_fault
from analysis.store.gaps import Gap, open_gaps
from analysis.store.readings import Place, first_id
from bot.discord.access import Spot, lacking
from bot.discord.scope import Chat, is_ignored

if TYPE_CHECKING:
    from bot.discord.client import Simmer

log = logging.getLogger(__name__)

MOST_SECONDS, MOST_OF_CHANNEL, MOST_OF_SERVER = HORIZON, 500, 3000
SERVERS_AT_ONCE, MOST_QUEUED = 2, 100
FETCH_SECONDS = 60
RETRY_WAITS = (5, 30, 300, 1800)


class CatchUp:
    """A server's gaps are noted before any live message moves the mark of how far it was read."""

    def __init__(self, bot: "Simmer") -> None:
        self._bot = bot
        self._noted: dict[int, asyncio.Event] = {}
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._turn = asyncio.Semaphore(SERVERS_AT_ONCE)

    def begin(self, guild: discord.Guild, live_from: int | None = None) -> asyncio.Event:
        """Start on a server, once a session. Live messages wait for the event that is returned."""
        if guild.id not in self._noted:
            noted = self._noted[guild.id] = asyncio.Event()
            ends = {
                chat: min((chat.last_message_id or 0) + 1, live_from or 1 << 63)
                for chat in (*guild.channels, *guild.threads)
                if isinstance(chat, Chat)
            }
            self._tasks[guild.id] = task = asyncio.create_task(self._run(guild, ends, noted))
            task.add_done_callback(lambda _: noted.set())
        return self._noted[guild.id]

    def interrupt(self, server: int) -> None:
        """Note that a server's events have been lost. What was left unread is still saved."""
        self._noted.pop(server, None)
        if task := self._tasks.pop(server, None):
            task.cancel()

    def close(self) -> None:
        """Stop reading."""
        for server in list(self._tasks):
            self.interrupt(server)

    async def _run(self, guild: discord.Guild, ends: dict[Chat, int], noted: asyncio.Event) -> None:
        try:
            gaps = await self._note(guild, ends)
            noted.set()
            for wait in (0, *RETRY_WAITS):
                if gaps:
                    await asyncio.sleep(wait)
                    async with self._turn:
                        gaps = await self._read(guild, gaps)
        except Exception as error:  # noqa: BLE001 (live messages must flow all the same)
            log_fault(log, "to read missed messages", error)

    async def _note(self, guild: discord.Guild, ends: dict[Chat, int]) -> list[Gap]:
        bot, settings = self._bot, self._bot.store.servers[guild.id]
        if settings.since is None:
            return []
        now = bot.now()
        floor = first_id(max(settings.since, now - MOST_SECONDS))
        places = await bot.store.readings.places(guild.id, [chat.id for chat in ends])
        read_to = {place.channel: place.last_message for place in places}
        gaps = await open_gaps(bot.store.database, guild.id)
        fresh = []
        for chat, end in ends.items():
            start = max(floor, read_to.get(chat.id, 0))
            if start + 1 < end and not is_ignored(chat, settings):
                parent = chat.parent_id if isinstance(chat, discord.Thread) else None
                place = Place(guild.id, chat.id, parent, Spot.of(chat).private, end - 1, now)
                fresh.append((Gap(guild.id, chat.id, start, end), place))
        if fresh:
            await bot.pipeline.open_gaps(fresh)
        gaps += [gap for gap, _ in fresh]
        return [gap._replace(after=max(gap.after, floor)) for gap in gaps]

    async def _read(self, guild: discord.Guild, gaps: list[Gap]) -> list[Gap]:
        """Queue the gaps' messages in order of time, and return the gaps to try again."""
        pipeline = self._bot.pipeline
        missed: list[tuple[discord.Message, Gap]] = []
        last, failed, cut = dict[Gap, int](), list[Gap](), False
        for gap in sorted(gaps, key=lambda gap: gap.before, reverse=True):
            most = min(MOST_OF_CHANNEL, MOST_OF_SERVER - len(missed))
            try:
                messages = await self._fetch(guild, gap, most)
            except (discord.HTTPException, aiohttp.ClientError, OSError):
                failed = [gap for gap in gaps if gap not in last]
                break
            missed += [(message, gap) for message in messages]
            last[gap], cut = 0, cut or len(messages) == most
        for message, gap in sorted(missed, key=lambda pair: pair[0].id):
            if await self._bot.intake.receive(message, missed=True):
                last[gap] = message.id
            if pipeline.queue.waiting(str(guild.id)) >= MOST_QUEUED:
                await pipeline.idle(0.02)
        await pipeline.end_gaps(last)
        if missed:
            bound = " That is the limit, so any older ones were left out." * cut
            log.info("Read %d missed messages in server %d.%s", len(missed), guild.id, bound)
        if failed:
            log.warning("Discord failed to give server %d's missed messages.", guild.id)
        return failed

    async def _fetch(self, guild: discord.Guild, gap: Gap, most: int) -> list[discord.Message]:
        chat = guild.get_channel_or_thread(gap.channel)
        if not isinstance(chat, Chat) or is_ignored(chat, self._bot.store.servers[guild.id]):
            return []
        if most and gap.after + 1 < gap.before and not lacks_history(chat, guild.me):
            with suppress(discord.Forbidden, discord.NotFound):
                async with asyncio.timeout(FETCH_SECONDS):
                    return await read_history(self._bot, chat, most, gap.after, gap.before)
        return []


def lacks_history(chat: Chat, member: discord.Member) -> str:
    """Name the permissions that a member would need to fetch a channel's messages."""
    needed = discord.Permissions(view_channel=True, read_message_history=True)
    needed.connect = isinstance(chat, discord.VoiceChannel | discord.StageChannel)
    return lacking(chat.permissions_for(member), needed)


async def read_history(
    bot: "Simmer", chat: Chat, most: int, after: int = 0, before: int | None = None
) -> list[discord.Message]:
    """Fetch a channel's latest messages between two ids, newest first.

    History does not give its authors' roles, so those are fetched if a role is ignored.
    """
    messages = []
    async for message in chat.history(limit=most, before=before and discord.Object(before)):  # type: ignore[arg-type]
        if message.id <= after:
            break
        messages.append(message)
    if any(map(chat.guild.get_role, bot.store.servers[chat.guild.id].ignored)):
        members: dict[int, discord.Member] = {}
        for author in {message.author.id for message in messages if not message.author.bot}:
            with suppress(discord.NotFound):
                members[author] = await chat.guild.fetch_member(author)
        for message in messages:
            message.author = members.get(message.author.id, message.author)
    return messages
