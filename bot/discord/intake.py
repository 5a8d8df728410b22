"""Takes messages from the gateway, and from history after a gap, into the pipeline."""

from collections import deque
from typing import TYPE_CHECKING, NamedTuple

import discord

from analysis.live.queue import Arrival
from analysis.live.recent import Recent
from bot.discord.access import Spot
from bot.discord.scope import Chat, as_message, is_ignored, is_speech, replied_to

if TYPE_CHECKING:
    from bot.discord.client import Simmer

MOST_SEEN, MOST_NAMES, MOST_CHANNELS, MOST_REPOSTS = 15_000, 5000, 1000, 5000
REPOST_SECONDS, REPOST_LOOK_BACK, REPOST_CHARACTERS = 10, 4, 200
STALE_EDIT_SECONDS = 600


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

    async def receive(
        self, message: discord.Message, *, edited: bool = False, missed: bool = False
    ) -> bool:
        """Queue a message if it is watched and its words are new, and say whether it was."""
        guild, channel = message.guild, message.channel
        # Catching up reads it later, if its server is not available yet.
        if guild is None or guild.unavailable or not self.is_open:
            return False
        await self._bot.catch_up.begin(guild, None if edited else message.id).wait()
        if (settings := self._bot.store.servers[guild.id]).since is None or not self.is_open:
            return False
        if message.webhook_id and not edited:
            self._match_repost(message)
        time = (message.edited_at or message.created_at).timestamp()
        # Pins and link previews come as edits too, with the time of the last real one or none.
        if edited and (not message.edited_at or self._bot.now() - time > STALE_EDIT_SECONDS):
            return False
        words = hash(message.content)
        is_new = time >= settings.since and self._seen.get(message.id) != words
        if not is_new or not is_speech(message, settings):
            return False
        chat = channel if isinstance(channel, Chat) else await self._bot.find_channel(channel.id)
        if not isinstance(chat, Chat) or is_ignored(chat, settings):
            return False
        self._seen[message.id] = words
        answered = replied_to(message)
        self._remember(message, answered, time)
        said = as_message(message, chat, self._senders.get(answered.id) if answered else None)
        self._bot.pipeline.submit(Arrival(said, Spot.of(chat).private, edited, missed))
        return True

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
