"""Which chat is watched, and what Simmer reads of a message."""

import sys

import discord

from analysis.messages import Message
from analysis.store.servers import ServerSettings
from bot.discord.access import Channel, Spot

Chat = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread

_SPEECH = (discord.MessageType.default, discord.MessageType.reply)


def is_ignored(channel: Channel, settings: ServerSettings) -> bool:
    """Say whether a channel is left out: itself, or through its parent or category."""
    home = Spot.of(channel).home
    if home is None or home.id == settings.alert_channel:
        return True
    return not settings.ignored.isdisjoint((channel.id, home.id, home.category_id))


def is_speech(message: discord.Message, settings: ServerSettings) -> bool:
    """Say whether a message is a watched member's own words. A forward has none."""
    author = message.author
    if author.bot or message.webhook_id or message.type not in _SPEECH or not message.content:
        return False
    return not isinstance(author, discord.Member) or not any(map(author.get_role, settings.ignored))


def replied_to(message: discord.Message) -> discord.Message | None:
    """Return the message that this one answers, if it still exists."""
    resolved = message.reference.resolved if message.reference else None
    return resolved if isinstance(resolved, discord.Message) else None


def as_message(message: discord.Message, channel: Chat, target: int | None = None) -> Message:
    """Translate a message. Unless given, its target is whom it answers or first mentions."""
    people = [user.id for user in message.mentions if not user.bot]
    if (answered := replied_to(message)) and not answered.author.bot:
        target = answered.author.id
    target = target or next((id_ for id_ in message.raw_mentions if id_ in people), None)
    return Message(
        id=str(message.id),
        # Shared, since the detector holds them once for each member.
        server=sys.intern(str(channel.guild.id)),
        channel=sys.intern(str(channel.id)),
        author=str(message.author.id),
        time=(message.edited_at or message.created_at).timestamp(),
        text=message.content,
        target=str(target) if target else None,
        parent=str(channel.parent_id) if isinstance(channel, discord.Thread) else None,
    )
