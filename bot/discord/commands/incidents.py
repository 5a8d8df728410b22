"""`/incidents`: pages through the cards that the caller may see."""

import discord
from discord import app_commands

from bot.discord.alerts.buttons import card_if_readable
from bot.discord.alerts.card import buttons
from bot.discord.alerts.drawing import draw
from bot.discord.asking import Ask
from bot.discord.components import control, panel
from bot.discord.refusals import may_refuse
from bot.discord.text import jump

MOST_THREADS_ASKED = 10


@control("incidents", in_place=True)
async def page(ask: Ask, member: int, index: int) -> None:
    """Show one card: of all incidents if `member` is 0, and else of that member's."""
    ask.require_moderator()
    ask.require_setup()
    ask.pace("card", 20, 60)
    store = ask.bot.store
    if member and not store.servers.keeps_history(ask.guild.id, member):
        await ask.reply("Simmer keeps no history for that member. `/incidents` alone lists all.")
        return
    listed = await store.cases.listed(ask.guild.id, member or None)
    drawn_on = list(dict.fromkeys(channel for _, channels in listed for channel in channels))
    threads = [spot.id for spot in await ask.bot.spots(ask.guild, drawn_on) if spot.private]
    visible = await ask.visible(threads[:MOST_THREADS_ASKED])
    ids = [case for case, channels in listed if visible.keys() >= set(channels)]
    index = max(0, min(index, len(ids) - 1))
    case = await store.cases.get(ask.guild.id, ids[index]) if ids else None
    if not case or not case.incident:
        await ask.reply("There are no open or recent incidents in channels that you can see.")
        return
    face, chart = await draw(ask.bot, case, case.incident, await card_if_readable(ask, case))
    turns = [
        page.button("Previous", member, index - 1, disabled=index == 0),
        page.button("Next", member, index + 1, disabled=index == len(ids) - 1),
    ]
    if case.card_channel and case.card_message:
        link = jump(case.server, case.card_channel, case.card_message)
        turns.append(discord.ui.Button(label="Go to the card", url=link))
    for turn in turns:
        turn.row = 2
    await ask.reply(
        f"Incident {index + 1} of {len(ids)}\n{face.content}",
        embed=face.embed,
        chart=chart,
        view=panel(*buttons(case), *turns),
    )


@app_commands.command()
@app_commands.describe(member="Only incidents that this member was part of")
@may_refuse
async def incidents(interaction: discord.Interaction, member: discord.User | None = None) -> None:
    """Page through open and recent incidents (for moderators)."""
    await page.handle(Ask.of(interaction), member.id if member else 0, 0)
