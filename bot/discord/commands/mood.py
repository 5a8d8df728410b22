"""`/mood` and the user menu's "Mood report"."""

import discord
from discord import app_commands

from analysis.charts.mood import mood_chart
from analysis.reports.stored import MOST_MESSAGES, stored_mood
from bot.discord.asking import COLOUR, Ask
from bot.discord.commands.periods import PERIODS, WEEK, within_retention
from bot.discord.refusals import may_refuse
from bot.discord.text import code
from models.errors import SimmerError


async def _report(ask: Ask, member: discord.abc.User, period: int) -> None:
    if member.id != ask.member.id:
        ask.require_moderator("Another member's report")
    ask.require_setup()
    if not ask.settings.history:
        raise SimmerError("This server keeps no history, so there are no mood reports.")
    if ask.bot.store.servers.has_opted_out(ask.guild.id, member.id):
        raise SimmerError(f"{code(member.name)} has opted out of history, so there is no report.")
    ask.pace("mood", 6, 60)
    period, period_name = within_retention(ask, period)
    bot, now = ask.bot, ask.bot.now()
    report = await stored_mood(
        bot.store, ask.guild.id, member.id, await ask.visible(), (now - period, now), bot.window
    )
    embed = discord.Embed(title=f"Mood report, {period_name}", colour=COLOUR)
    embed.description = f"{code(member.name)}: {report.sentence}"
    shift = report.drift.shift
    embed.add_field(name="Drift", value=f"{report.drift.score:.2f}")
    embed.add_field(name="Trend", value=report.drift.trend)
    embed.add_field(
        name="Lately, against usual",
        value=f"valence {shift.valence:+.1f}, arousal {shift.arousal:+.1f}, "
        f"dominance {shift.dominance:+.1f}, anger {shift.anger:+.2f}",
        inline=False,
    )
    cut = f" Only the latest {MOST_MESSAGES:,} are used." if report.count == MOST_MESSAGES else ""
    embed.set_footer(
        text=f"It describes messages in channels that you can see, not the person.{cut}"
    )
    await ask.reply(embed=embed, chart=await ask.chart(mood_chart, report))


@app_commands.command()
@app_commands.describe(
    member="Whose messages. Yours by default; others' for moderators",
    period="How far back. A week by default",
)
@app_commands.choices(period=PERIODS)
@may_refuse
async def mood(
    interaction: discord.Interaction, member: discord.User | None = None, period: int = WEEK
) -> None:
    """Chart how recent messages read, against their usual tone."""
    await _report(Ask.of(interaction), member or interaction.user, period)


@app_commands.context_menu(name="Mood report")
@may_refuse
async def mood_of_member(interaction: discord.Interaction, member: discord.User) -> None:
    """Report on a member's last week."""
    await _report(Ask.of(interaction), member, WEEK)
