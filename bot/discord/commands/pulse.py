"""`/pulse`: where it is heating up, and when."""

import discord
from discord import app_commands

from analysis.charts.pulse import MARKS, MOST_CHANNELS, pulse_chart
from analysis.reports.stored import stored_pulse
from analysis.store.readings import DAY, HOUR
from bot.discord.asking import COLOUR, Ask
from bot.discord.commands.periods import PERIODS, WEEK, within_retention
from bot.discord.refusals import may_refuse
from bot.discord.scope import Chat
from bot.discord.text import when


@app_commands.command()
@app_commands.describe(
    channel="One channel, with its threads. All that you can see by default",
    period="How far back. A week by default",
)
@app_commands.choices(period=PERIODS[1:])
@may_refuse
async def pulse(
    interaction: discord.Interaction,
    channel: Chat | discord.ForumChannel | None = None,
    period: int = WEEK,
) -> None:
    """Show which channels are heating up, and at what hours (for moderators)."""
    ask = Ask.of(interaction)
    ask.require_moderator()
    ask.require_setup()
    if channel:
        await ask.require_reader(channel)
    ask.pace("pulse", 6, 60)
    period, period_name = within_retention(ask, period)
    visible = await ask.visible([channel.id] if channel else [])
    spots = {id_: spot.home for id_, spot in visible.items() if spot.home}
    names = {home.id: home.name for home in spots.values()}
    homes = {id_: home.id for id_, home in spots.items()}
    if channel:
        names = {channel.id: channel.name}
        homes = {id_: channel.id for id_, home in homes.items() if channel.id in (id_, home)}
    now = ask.bot.now()
    report = await stored_pulse(ask.bot.store, ask.guild.id, homes, (now - period, now))

    embed = discord.Embed(title=f"Pulse, {period_name}", description=report.sentence, colour=COLOUR)
    lines = [
        f"<#{id_}> {change.whole.share:.1%} of {change.whole.messages:,}, "
        f"{change.trend} {MARKS.get(change.trend, '')}"
        for id_, change in list(report.channels.items())[:MOST_CHANNELS]
    ]
    embed.add_field(name="Hottest channels", value="\n".join(lines), inline=False)
    if (hour := report.hottest_hour) is not None:
        start = now // DAY * DAY + hour * HOUR
        hours = f"{when(start, 't')} to {when(start + HOUR, 't')}, your time"
        embed.add_field(name="Hottest hour", value=hours)
    embed.set_footer(text="A trend compares the period's last quarter with the rest.")
    await ask.reply(embed=embed, chart=await ask.chart(pulse_chart, report, names))
