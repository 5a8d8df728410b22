"""`/simmer setup`, with its test card and its notice for members."""

import discord

from analysis.charts.incident import rise_chart
from analysis.detection.incidents import Evidence, Incident
from analysis.messages import Mood
from analysis.store.cases import Case
from bot.discord.access import is_public
from bot.discord.alerts.buttons import TEST_CASE
from bot.discord.alerts.card import Words, full_face
from bot.discord.alerts.delivery import alert_channel
from bot.discord.asking import COLOUR, Ask, attach
from bot.discord.commands.status import add_coverage, ping_problem
from bot.discord.components import control, panel
from bot.discord.text import duration
from models.errors import SimmerError

_TEST_QUOTES = (
    "This is a test card. A real one quotes the messages that matter.",
    "It is edited as the incident grows or cools.",
    "Its buttons are for moderators, and record who did what.",
)


async def set_up(ask: Ask, channel: discord.TextChannel, role: discord.Role | None) -> None:
    """Check the alert channel and the role, and start watching."""
    await ask.require_reader(channel)
    if is_public(channel):
        raise SimmerError(
            f"Everyone can read {channel.mention}, and alerts quote members. Choose a channel for "
            "moderators only, or deny View Channel to @everyone there."
        )
    alert_channel(ask.guild, channel.id)
    if role and (problem := ping_problem(role, channel, ask.guild.me)):
        raise SimmerError(problem)
    if role and not role.mentionable and not channel.permissions_for(ask.member).mention_everyone:
        raise SimmerError(f"You cannot ping {role.mention} yourself, so Simmer cannot for you.")
    now = ask.bot.now()
    await ask.change_settings(
        alert_channel=channel.id, ping_role=role and role.id, since=lambda since: since or now
    )
    ask.bot.outbox.review(ask.guild.id)
    ask.bot.outbox.wake(ask.guild.id)
    pings = (
        f"{role.mention} is pinged for a threat, or when an unclaimed incident keeps rising."
        if role
        else "Nobody is pinged: run this again with `ping_role` to change that."
    )
    embed = discord.Embed(title="Simmer is watching", colour=COLOUR)
    embed.description = f"Alerts go to {channel.mention}. {pings}"
    add_coverage(embed, ask, channel)
    buttons = (test_card.button("Post a test card"), notice.button("Notice for members"))
    await ask.reply(embed=embed, view=panel(*buttons))


@control("test-card")
async def test_card(ask: Ask) -> None:
    """Post a made-up card, which pings nobody and is stored nowhere."""
    ask.require_manager()
    ask.pace("test", 3, 60)
    channel = alert_channel(ask.guild, ask.settings.alert_channel)
    now, me, place = ask.bot.now(), str(ask.guild.me.id), str(channel.id)
    evidence = tuple(
        Evidence(
            str(ask.interaction.id + n), place, me, now - 60 * (2 - n), 1, 0.4 * (n + 1), False
        )
        for n in range(len(_TEST_QUOTES))
    )
    incident = Incident(
        evidence[-1].id, str(ask.guild.id), place, "conflict", now, Mood(0, 0, 0),
        channels=(place,), attackers=(me,), evidence=evidence, count=len(evidence),
        peak=evidence[-1].heat,
    )  # fmt: skip
    quotes = {entry.id: quote for entry, quote in zip(evidence, _TEST_QUOTES, strict=True)}
    case = Case(ask.guild.id, TEST_CASE, incident, [channel.id], now)
    face = full_face(case, incident, Words({me: ask.guild.me.name}, quotes))
    face.embed.title = f"Test card: {face.embed.title}"
    file = attach(await ask.chart(rise_chart, incident), face.embed)
    card = await channel.send(
        f"Test card: {face.content}", embed=face.embed, file=file, view=face.view
    )
    await ask.reply(f"Posted: {card.jump_url}")


@control("notice")
async def notice(ask: Ask) -> None:
    """Give a notice to copy. It is the whole reply, so that a phone copies just that."""
    ask.require_manager()
    kept = (
        f"It keeps tone scores for {duration(ask.bot.retention)}, and never your text."
        if ask.settings.history
        else "It keeps no history of members, and never your text."
    )
    await ask.reply(
        "This server uses Simmer, a bot that reads the tone of messages and tells the moderators "
        "when a conversation is turning hostile. An alert quotes a few messages to them. "
        f"It never punishes anyone: people decide. {kept} "
        "Use `/privacy` to see what is kept about you, export it, erase it or opt out."
    )
