"""`/analyze` and the message menu's "Analyze tone"."""

import discord
from discord import app_commands

from analysis.charts.timeline import timeline_chart
from analysis.reports import timeline
from bot.discord.asking import COLOUR, Ask
from bot.discord.refusals import may_refuse
from bot.discord.text import code, fitted
from models.errors import SimmerError
from models.signals import VAD, Signals

LONGEST_TEXT = 4000


def _scores(signals: Signals) -> tuple[str, str]:
    feeling = [
        f"{name.capitalize()} **{value:.1f}**"
        for name in VAD
        if (value := getattr(signals, name)) is not None
    ]
    heat = [
        f"{name.capitalize()} **{value:.2f}**"
        for name in ("anger", "hostility", "threat")
        if (value := getattr(signals, name)) is not None
    ]
    return "\n".join(feeling), "\n".join(heat)


async def _analyze(ask: Ask, text: str) -> None:
    ask.pace("analyze", 6, 60)
    result = await ask.compute(lambda: timeline.analyze(text, ask.bot.pool))
    whole = result.whole
    if whole is None:
        raise SimmerError("There is nothing to judge: Simmer scores English words and emoji.")
    embed = discord.Embed(title="Tone", colour=COLOUR)
    embed.description = (
        f"Overall: **{whole.emotion}**, with {whole.sentiment} sentiment. "
        f"Drift is **{result.drift.score:.2f}**, and the trend is **{result.drift.trend}**."
    )
    for name, value in zip(("From 1 to 10", "From 0 to 1"), _scores(whole), strict=True):
        embed.add_field(name=name, value=value)
    lines = [
        f"{number}. {code(s.text, 60)} {s.signals.emotion if s.signals else 'not scored'}"
        for number, s in enumerate(result.sentences, 1)
    ]
    if len(lines) > 1:
        embed.add_field(name="Sentences", value=fitted(lines), inline=False)
    embed.set_footer(text="Drift is the share of sentences at which the emotion changes.")
    drawable = any(sentence.signals for sentence in result.sentences)
    chart = await ask.chart(timeline_chart, result) if drawable else None
    await ask.reply(embed=embed, chart=chart)


@app_commands.command()
@app_commands.describe(text="What to read. It is not stored")
@may_refuse
async def analyze(
    interaction: discord.Interaction, text: app_commands.Range[str, 1, LONGEST_TEXT]
) -> None:
    """Read a text's tone, sentence by sentence."""
    await _analyze(Ask.of(interaction), text)


@app_commands.context_menu(name="Analyze tone")
@may_refuse
async def analyze_message(interaction: discord.Interaction, message: discord.Message) -> None:
    """Read a message's tone."""
    await _analyze(Ask.of(interaction), message.content)
