"""`/scan`: reads a channel's recent history now. It stores nothing, posts no card, pings nobody."""

from functools import partial

import discord
from discord import app_commands

from analysis.charts.incident import rise_chart
from analysis.detection.detector import Detector
from analysis.detection.incidents import Incident
from analysis.messages import Reading
from analysis.reading import Reader
from analysis.replay import incidents_in
from analysis.wording import counted
from bot.discord.asking import COLOUR, Ask
from bot.discord.catch_up import lacks_history, read_history
from bot.discord.refusals import may_refuse
from bot.discord.scope import Chat, as_message, is_ignored, is_speech
from bot.discord.text import block, code, jump, when
from models.errors import SimmerError

USUAL_MESSAGES, MOST_MESSAGES = 200, 1000
STEP = 100
MOST_SHOWN = 5


def _require_access(ask: Ask, chat: Chat) -> None:
    if is_ignored(chat, ask.settings):
        raise SimmerError(f"Simmer leaves {chat.mention} out. `/simmer unignore` brings it back.")
    for who, subject in ((ask.member, "You lack"), (ask.guild.me, "Simmer lacks")):
        if missing := lacks_history(chat, who):
            raise SimmerError(f"{subject} {missing} in {chat.mention}, which a scan needs.")


def _describe(embed: discord.Embed, incident: Incident, said: dict[str, discord.Message]) -> None:
    names = {str(u.id): u.name for m in said.values() for u in (m.author, *m.mentions)}
    (worst,) = incident.key_messages(1)
    embed.add_field(
        name=f"{incident.kind.capitalize()} · {incident.severity}",
        value=f"{incident.reason(lambda member: code(names.get(member, member), 20))}\n"
        f"{block(said[worst.id].content, 120)}{when(incident.opened_at)} · "
        f"[Jump to it]({jump(incident.server, incident.channel, incident.opened_by)})",
        inline=False,
    )


@app_commands.command()
@app_commands.describe(
    channel="Which channel. This one by default",
    messages=f"How many of its latest messages. {USUAL_MESSAGES} by default",
)
@may_refuse
async def scan(
    interaction: discord.Interaction,
    channel: Chat | None = None,
    messages: app_commands.Range[int, 1, MOST_MESSAGES] = USUAL_MESSAGES,
) -> None:
    """Look through a channel's recent history for incidents (for moderators)."""
    ask = Ask.of(interaction)
    ask.require_moderator()
    chat = channel or await ask.bot.find_channel(interaction.channel_id or 0)
    if not isinstance(chat, Chat):
        raise SimmerError("Simmer cannot see this channel: choose another, or let it in.")
    await ask.require_reader(chat)
    _require_access(ask, chat)
    ask.pace("scan", 2, 60)

    await ask.reply(f"Fetching up to {counted(messages, 'message')} from {chat.mention}…")
    fetched = await read_history(ask.bot, chat, messages)
    said = {str(m.id): m for m in reversed(fetched) if is_speech(m, ask.settings)}
    chat_log = sorted((as_message(m, chat) for m in said.values()), key=lambda m: m.time)
    reader, readings = Reader(ask.bot.pool), list[Reading | None]()
    for start in range(0, len(chat_log), STEP):
        await ask.reply(f"Reading {chat.mention}: {start:,} of {len(chat_log):,} messages…")
        readings += await ask.compute(partial(reader.read, chat_log[start : start + STEP]))
    level = ask.settings.level_in(chat.id, getattr(chat, "parent_id", None))
    found = await ask.compute(lambda: incidents_in(readings, Detector(level, ask.bot.window)))

    embed = discord.Embed(title="Scan", colour=COLOUR)
    embed.description = (
        f"**{counted(len(found), 'incident') if found else 'No incidents'}** in "
        f"{counted(len(chat_log), 'message')} by members in {chat.mention}, at {level} "
        f"sensitivity. {readings.count(None):,} could not be scored."
    )
    gravest = sorted(found, key=lambda i: (i.threats > 0, i.peak), reverse=True)[:MOST_SHOWN]
    for incident in gravest:
        _describe(embed, incident, said)
    cut = f" The {MOST_SHOWN} gravest are shown." if len(found) > MOST_SHOWN else ""
    embed.set_footer(text=f"Nothing was stored, and nobody was alerted.{cut}")
    rises = gravest and len(gravest[0].evidence) > 1
    chart = await ask.chart(rise_chart, gravest[0]) if rises else None
    await ask.reply(embed=embed, chart=chart)
