"""`/privacy`: what is kept of a member, and their say in it."""

from io import BytesIO

import discord
from discord import ButtonStyle, app_commands

from analysis.detection.tuning import HORIZON
from analysis.reports.export import export_member
from analysis.wording import counted
from bot.discord.asking import COLOUR, Ask
from bot.discord.components import control, panel
from bot.discord.refusals import may_refuse
from bot.discord.text import code, duration
from models.errors import SimmerError

_NOT_ERASED = (
    "Alert cards already posted for the moderators, and the operator's backups, are not erased. "
    "An incident that is still open does not change."
)
_STILL_COUNTS = "Your messages still count, in memory, toward a live incident."


async def _show(ask: Ask, news: str | None = None) -> None:
    bot, server, member = ask.bot, ask.guild.id, ask.member.id
    opted_out = bot.store.servers.has_opted_out(server, member)
    kept = counted(await bot.store.readings.count(server, member), "message")
    standing = f"It holds scores for **{kept}** of yours here."
    if opted_out or not ask.settings.history:
        reason = "You have opted out" if opted_out else "This server has turned history off"
        standing = f"**{reason}**, so no scores are kept and there is no mood report."
    embed = discord.Embed(title="Your privacy", colour=COLOUR)
    embed.description = (
        "Simmer reads the tone of messages, to tell the moderators when talk is escalating. "
        f"It never punishes by itself. {standing}"
    )
    sections = {
        "What is kept": "Each message's id, channel, time and tone scores, your usual tone, and "
        f"any incident that you are part of: encrypted, for {duration(bot.retention)}. Whom a "
        f"hostile message addressed is kept for {duration(HORIZON)}, or with its incident. "
        "**Your text is never stored**, and trains nothing.",
        "Who sees it": "You and this server's moderators. An alert quotes a few messages to them.",
        "Opting out": f"This erases your history and keeps none from then on. {_STILL_COUNTS}",
        "What erasing leaves": _NOT_ERASED,
    }
    if app := bot.application:
        policy = f" Read the [privacy policy]({app.privacy_policy_url})." * bool(
            app.privacy_policy_url
        )
        operator = code(app.team.name if app.team else app.owner.name)
        sections["Questions or problems"] = f"Ask a moderator, or the operator, {operator}.{policy}"
    for name, value in sections.items():
        embed.add_field(name=name, value=value, inline=False)
    choice = opt_in.button("Opt back in") if opted_out else confirm.button("Opt out", 1)
    await ask.reply(
        news, embed=embed, view=panel(export.button("Export"), confirm.button("Erase", 0), choice)
    )


@control("privacy", in_place=True)
async def back(ask: Ask) -> None:
    """Return to the first page."""
    await _show(ask)


@control("export")
async def export(ask: Ask) -> None:
    """Send the member all that is stored about them."""
    ask.pace("export", 2, 300)
    name, data = await export_member(ask.bot.store, ask.guild.id, ask.member.id)
    if len(data) > ask.interaction.filesize_limit:
        raise SimmerError("Your export is larger than Discord allows: ask the operator for it.")
    await ask.reply(
        "This is all that Simmer stores about you in this server.",
        file=discord.File(BytesIO(data), name),
    )


@control("erase-ask", in_place=True)
async def confirm(ask: Ask, opting_out: int) -> None:
    """Ask before what cannot be undone."""
    label = "Erase and opt out" if opting_out else "Erase my history"
    await ask.reply(
        f"Erase your history in this server? This cannot be undone. {_NOT_ERASED}",
        view=panel(
            erase.button(label, opting_out, style=ButtonStyle.danger), back.button("Cancel")
        ),
    )


@control("erase", in_place=True)
async def erase(ask: Ask, opting_out: int) -> None:
    """Erase the member's history, having first stopped it from growing if they opt out."""
    ask.pace("erase", 3, 300)
    if opting_out:
        await ask.change_settings()
        await ask.bot.store.servers.set_opted_out(ask.guild.id, ask.member.id, opted_out=True)
    count = await ask.bot.pipeline.erase_member(ask.guild.id, ask.member.id)
    await _show(ask, f"Erased the scores of {counted(count, 'message')}.")


@control("opt-in", in_place=True)
async def opt_in(ask: Ask) -> None:
    """Keep history again, starting from nothing."""
    servers = ask.bot.store.servers
    if servers.has_opted_out(ask.guild.id, ask.member.id):
        await ask.bot.pipeline.erase_member(ask.guild.id, ask.member.id)
        await servers.set_opted_out(ask.guild.id, ask.member.id, opted_out=False)
    await _show(ask, "You have opted back in.")


@app_commands.command()
@may_refuse
async def privacy(interaction: discord.Interaction) -> None:
    """See what Simmer keeps about you, and export it, erase it or opt out."""
    await _show(Ask.of(interaction))
