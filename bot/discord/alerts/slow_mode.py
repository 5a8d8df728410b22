"""The Slow mode button. Discord's slow mode never ends by itself, so Simmer ends it."""

import logging
from typing import TYPE_CHECKING, cast

import discord

from analysis.store.servers import SlowMode
from bot.discord.access import lacking
from bot.discord.alerts.buttons import open_case, record
from bot.discord.asking import Ask
from bot.discord.components import control, panel
from bot.discord.scope import Chat
from bot.discord.text import duration, when
from models.errors import SimmerError

if TYPE_CHECKING:
    from bot.discord.client import Simmer

log = logging.getLogger(__name__)

CHOICES = ((10, 600), (30, 600), (30, 1800), (60, 1800), (60, 3600), (300, 3600), (300, 21_600))
"""Seconds between a member's messages, and how long that lasts."""
MOST_MENUS = 5
RETRY_SECONDS = 300


def _refusal(member: discord.Member, chat: Chat) -> str | None:
    name = "manage_threads" if isinstance(chat, discord.Thread) else "manage_channels"
    needed = discord.Permissions(**{name: True})
    for who, subject in ((member, "You lack"), (chat.guild.me, "Simmer lacks")):
        if missing := lacking(chat.permissions_for(who), needed):
            return f"{subject} {missing} in {chat.mention}, which slow mode needs."
    if isinstance(chat, discord.TextChannel) and chat.is_news():
        return f"{chat.mention} is an announcement channel, which has no slow mode."
    return None


def _delay(chat: Chat) -> int:
    return cast(int, chat.slowmode_delay)


async def _set(chat: Chat, seconds: int, reason: str) -> None:
    if isinstance(chat, discord.Thread) and chat.archived:
        await chat.edit(slowmode_delay=seconds, archived=False, reason=reason)
    else:
        await chat.edit(slowmode_delay=seconds, reason=reason)


@control("slow")
async def offer(ask: Ask, case_id: int) -> None:
    """Ask how slow and for how long, for each channel that the clicker may slow."""
    case = await open_case(ask, case_id)
    found = [await ask.bot.find_channel(channel) for channel in case.channels[:MOST_MENUS]]
    refusals = {chat: _refusal(ask.member, chat) for chat in found if isinstance(chat, Chat)}
    if all(refusals.values()):
        raise SimmerError(next(iter(refusals.values()), "That channel no longer exists."))
    menus = (
        apply.menu(
            f"Slow down #{chat.name}"[:100],
            (
                discord.SelectOption(
                    label=f"One message every {duration(delay)}, for {duration(lasts)}",
                    value=f"{delay}:{lasts}",
                )
                for delay, lasts in CHOICES
            ),
            case.id,
            chat.id,
        )
        for chat, refusal in refusals.items()
        if not refusal
    )
    await ask.reply(
        "How slow, and for how long? It then returns to what it was.", view=panel(*menus)
    )


@control("slow-set", in_place=True)
async def apply(ask: Ask, case_id: int, channel: int, delay: int, lasts: int) -> None:
    """Set slow mode, having first written down how to undo it."""
    case, servers = await open_case(ask, case_id), ask.bot.store.servers
    async with ask.bot.enforcing[ask.guild.id]:
        chat = await ask.bot.fetch_channel(channel)
        if not isinstance(chat, Chat):
            raise SimmerError("That channel has no slow mode.")
        if refusal := _refusal(ask.member, chat):
            raise SimmerError(refusal)
        current, before = _delay(chat), servers.slow_modes.get(channel)
        earlier = before.earlier if before and before.applied == current else current
        if earlier >= delay:
            raise SimmerError(f"{chat.mention} is already slower than that, or as slow.")
        slow = SlowMode(ask.guild.id, channel, earlier, delay, ask.bot.now() + lasts)
        await servers.save_slow_mode(slow)
        try:
            await _set(chat, delay, f"Simmer, for {ask.member.name} ({ask.member.id})")
        except discord.HTTPException:
            if before:
                await servers.save_slow_mode(before)
            raise
    await record(
        ask, case, f"set slow mode to {duration(delay)} for {duration(lasts)}", chat.mention
    )
    await ask.reply(f"Slow mode is on in {chat.mention}. It ends {when(slow.until)}.")


async def end_due(bot: "Simmer") -> None:
    """Undo each slow mode whose time is up, unless someone has changed it since."""
    servers = bot.store.servers
    for slow in [slow for slow in servers.slow_modes.values() if slow.until <= bot.now()]:
        async with bot.enforcing[slow.server]:
            if servers.slow_modes.get(slow.channel) != slow or not bot.get_guild(slow.server):
                continue
            try:
                chat = await bot.fetch_channel(slow.channel)
                if isinstance(chat, Chat) and _delay(chat) == slow.applied:
                    await _set(chat, slow.earlier, "Simmer: the slow mode's time is up")
            except discord.NotFound:
                pass
            except discord.HTTPException as error:
                log.warning(
                    "Cannot end slow mode in channel %d (status %d): check Simmer's permissions.",
                    slow.channel,
                    error.status,
                )
                await servers.save_slow_mode(slow._replace(until=bot.now() + RETRY_SECONDS))
                continue
            await servers.drop_slow_mode(slow)
