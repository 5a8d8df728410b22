"""Gathers a card's names, quotes and chart: from memory, the posted card, or else Discord."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

import discord

from analysis.charts.canvas import Chart, drawn
from analysis.charts.incident import rise_chart
from analysis.detection.incidents import Incident
from analysis.store.cases import Case
from bot.discord.alerts.card import QUOTES, Face, Words, full_face, people

if TYPE_CHECKING:
    from bot.discord.client import Simmer

_MENTION = re.compile(r"<@!?(\d+)>")


async def posted_card(bot: "Simmer", case: Case) -> discord.Message | None:
    """Fetch a case's card, if it has one that still exists."""
    if case.card_channel and case.card_message and bot.get_channel(case.card_channel):
        with suppress(discord.NotFound):
            channel = bot.get_partial_messageable(case.card_channel)
            return await channel.fetch_message(case.card_message)
    return None


async def find_names(bot: "Simmer", members: tuple[str, ...], known: dict[str, str]) -> None:
    """Add members' names to `known`, where they can be found."""
    for member in members:
        if name := bot.intake.names.get(int(member)):
            known[member] = name
        elif member not in known:
            with suppress(discord.HTTPException):
                known[member] = (await bot.fetch_user(int(member))).name
                bot.intake.names[int(member)] = known[member]


async def _words(bot: "Simmer", incident: Incident, card: discord.Message | None) -> Words:
    words, quoted = Words.on(card), incident.key_messages(QUOTES)
    named = (*people(incident), *incident.attackers[:4], *incident.targets[:4])
    await find_names(bot, (*named, *(evidence.author for evidence in quoted)), words.names)
    for evidence in quoted:
        if repost := bot.intake.reposts.get(int(evidence.id)):
            words.links[evidence.id] = str(repost)
        text = bot.pipeline.quote(evidence.id) or words.quotes.get(evidence.id)
        if text is None:
            with suppress(discord.HTTPException):
                channel = bot.get_partial_messageable(int(evidence.channel))
                text = (await channel.fetch_message(int(evidence.id))).content
        if text:
            words.quotes[evidence.id] = _MENTION.sub(
                lambda found: f"@{bot.intake.names.get(int(found[1]), found[1])}", text
            )
    return words


async def draw(
    bot: "Simmer",
    case: Case,
    incident: Incident,
    card: discord.Message | None,
    *,
    chart: bool = True,
) -> tuple[Face, Chart | None]:
    """Draw a full card, keeping what only `card` still holds. One message makes no chart."""
    face = full_face(case, incident, await _words(bot, incident, card))
    rises = chart and len(incident.evidence) > 1
    return face, await drawn(rise_chart, incident) if rises else None
