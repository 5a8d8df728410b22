"""Takes messages from the gateway, and from history after a gap, into the pipeline."""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import discord

from analysis.live.queue import Arrival
from analysis.live.recent import Recent
from analysis.store.readings import first_id
from bot.discord.access import Spot
from bot.discord.scope import Chat, as_message, is_ignored, is_speech, replied_to

if TYPE_CHECKING:
    from bot.discord.client import Simmer

log = logging.getLogger(__name__)

MOST_SEEN, MOST_NAMES, MOST_CHANNELS, MOST_REPOSTS = 20_000, 20_000, 2000, 5000
REPOST_SECONDS, REPOST_LOOK_BACK, REPOST_CHARACTERS = 10, 4, 200
STALE_EDIT_SECONDS = 600
CATCH_UP_SECONDS, CATCH_UP_MESSAGES = 3600, 200
"""After a gap, at most this long and this many messages of each channel are read."""


class _Said(NamedTuple):
    id: int
    author: int
    time: float
    start: str


class Intake:
    """Also remembers, in memory only, the names and reposts that cards need."""

    def __init__(self, bot: "Simmer") -> None:
        self._bot = bot
        self.is_open = True
        self.names: Recent[int, str] = Recent(MOST_NAMES)
        self.reposts: Recent[int, int] = Recent(MOST_REPOSTS)
        """The webhook's copy of each message that a proxy such as PluralKit replaced."""
        self._senders: Recent[int, int] = Recent(MOST_REPOSTS)
        self._seen: Recent[int, int] = Recent(MOST_SEEN)
        self._lately: Recent[int, deque[_Said]] = Recent(MOST_CHANNELS)
        self._catching_up = asyncio.Lock()

    async def receive(self, message: discord.Message, *, edited: bool = False) -> None:
        """Queue a message if it is watched, and its words are new."""
        guild, channel = message.guild, message.channel
        if not self.is_open:
            return
        if guild is None or (settings := self._bot.store.servers[guild.id]).since is None:
            return
        if message.webhook_id and not edited:
            self._match_repost(message)
        time = (message.edited_at or message.created_at).timestamp()
        # Pins and link previews come as edits too, with the time of the last real one or none.
        if edited and (not message.edited_at or self._bot.now() - time > STALE_EDIT_SECONDS):
            return
        words = hash(message.content)
        if time < settings.since or self._seen.get(message.id) == words:
            return
        if not is_speech(message, settings):
            return
        chat = channel if isinstance(channel, Chat) else await self._bot.find_channel(channel.id)
        if not isinstance(chat, Chat) or is_ignored(chat, settings):
            return
        self._seen[message.id] = words
        answered = replied_to(message)
        self._remember(message, answered, time)
        said = as_message(message, chat, self._senders.get(answered.id) if answered else None)
        self._bot.pipeline.submit(Arrival(said, Spot.of(chat).private, edited))

    def _remember(
        self, message: discord.Message, answered: discord.Message | None, time: float
    ) -> None:
        for user in (message.author, *message.mentions, *([answered.author] if answered else [])):
            self.names[user.id] = user.name
        lately = self._lately.get(message.channel.id) or deque(maxlen=REPOST_LOOK_BACK)
        start = message.content[:REPOST_CHARACTERS]
        lately.append(_Said(message.id, message.author.id, time, start))
        self._lately[message.channel.id] = lately

    def _match_repost(self, repost: discord.Message) -> None:
        """Tie a webhook's message to the one that it copies, which has been counted already."""
        words, time = repost.content[: REPOST_CHARACTERS // 2], repost.created_at.timestamp()
        for said in reversed(self._lately.get(repost.channel.id, deque())):
            if words and words in said.start and time - said.time <= REPOST_SECONDS:
                self.reposts[said.id], self._senders[repost.id] = repost.id, said.author
                return

    async def catch_up(self, guild: discord.Guild) -> None:
        """Read what was said while Simmer was away, one server at a time."""
        bot, settings = self._bot, self._bot.store.servers[guild.id]
        if settings.since is None:
            return
        # Taken before waiting, since live messages move both ends of the gap.
        latest = {
            chat: chat.last_message_id or 0
            for chat in (*guild.channels, *guild.threads)
            if isinstance(chat, Chat) and not is_ignored(chat, settings)
        }
        places = await bot.store.readings.places(guild.id, [chat.id for chat in latest])
        read_to = {place.channel: place.last_message for place in places}
        floor = first_id(max(settings.since, bot.now() - CATCH_UP_SECONDS))
        async with self._catching_up:
            missed: list[discord.Message] = []
            for chat, last in latest.items():
                if last > (start := max(floor, read_to.get(chat.id, 0))):
                    missed += await self._history(chat, start, last)
            for message in sorted(missed, key=lambda message: message.id):
                await self.receive(message)
                if bot.pipeline.queue.waiting(str(guild.id)) >= CATCH_UP_MESSAGES:
                    await bot.pipeline.idle(1)
            if missed:
                log.info("Read %d missed messages in server %d.", len(missed), guild.id)

    async def _history(self, chat: Chat, after: int, last: int) -> list[discord.Message]:
        if chat.permissions_for(chat.guild.me).read_message_history:
            with suppress(discord.HTTPException):
                return await read_history(self._bot, chat, CATCH_UP_MESSAGES, after, last + 1)
        return []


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
