"""The `/simmer` group, for those who have Manage Server."""

from typing import Literal

import discord
from discord import ButtonStyle, app_commands

from analysis.detection.tuning import Sensitivity
from analysis.reports.preview import preview
from analysis.wording import counted
from bot.discord.asking import COLOUR, Ask
from bot.discord.commands.periods import WEEK, within_retention
from bot.discord.commands.setup import set_up
from bot.discord.commands.status import show_status
from bot.discord.components import control, panel
from bot.discord.refusals import may_refuse
from bot.discord.scope import Chat, is_ignored
from bot.discord.text import duration, fitted
from models.errors import SimmerError

Ignorable = Chat | discord.ForumChannel | discord.CategoryChannel

MOST_PREVIEWED = 30_000
_LEVELS = list(Sensitivity)

group = app_commands.Group(
    name="simmer",
    description="Set Simmer up and tune it",
    default_permissions=discord.Permissions(manage_guild=True),
)


def _manager(interaction: discord.Interaction) -> Ask:
    ask = Ask.of(interaction)
    ask.require_manager()
    return ask


@group.command()
@app_commands.describe(
    channel="A channel that only moderators can read",
    ping_role="Who is pinged for a threat, or an unclaimed incident that keeps rising",
)
@may_refuse
async def setup(
    interaction: discord.Interaction,
    channel: discord.TextChannel,
    ping_role: discord.Role | None = None,
) -> None:
    """Choose where alerts go, and start watching."""
    await set_up(_manager(interaction), channel, ping_role)


@group.command()
@may_refuse
async def status(interaction: discord.Interaction) -> None:
    """Show what is watched, what is not and why, and how alerts are doing."""
    await show_status(_manager(interaction))


@control("level", in_place=True)
async def set_level(ask: Ask, channel: int, number: int) -> None:
    """Set the server's sensitivity or a channel's. A number past the levels clears a channel's."""
    ask.require_manager()
    level = _LEVELS[number] if number < len(_LEVELS) else None
    if channel:
        own = {channel: level} if level else {}
        await ask.change_settings(
            channel_sensitivity=lambda old: {c: v for c, v in old.items() if c != channel} | own
        )
    else:
        await ask.change_settings(sensitivity=level)
    place = f"in <#{channel}>" if channel else "for this server"
    await ask.reply(f"Sensitivity {place} is now **{level or 'the same as the server’s'}**.")


@group.command()
@app_commands.describe(
    level="High alerts sooner and more often. Leave it out to preview each level",
    channel="Only this channel and its threads",
)
@may_refuse
async def sensitivity(
    interaction: discord.Interaction,
    level: Literal["low", "normal", "high"] | None = None,
    channel: Chat | discord.ForumChannel | None = None,
) -> None:
    """Preview how many alerts each level would have raised, and choose one."""
    ask = _manager(interaction)
    place = channel.id if channel else 0
    if channel:
        await ask.require_reader(channel)
    if level:
        await set_level.handle(ask, place, _LEVELS.index(Sensitivity(level)))
        return
    ask.pace("preview", 3, 60)
    period, period_name = within_retention(ask, WEEK)
    since = ask.bot.now() - period
    total, pages = await ask.bot.store.readings.latest(
        ask.guild.id, since, place or None, MOST_PREVIEWED
    )
    count, alerts = await preview(pages, ask.bot.window)
    source = f"From the scores of {counted(count, 'message')}"
    if total > MOST_PREVIEWED:
        alerts = {level: round(raised * total / max(1, count)) for level, raised in alerts.items()}
        source = f"Scaled up from the latest {count:,} of {total:,} messages"
    current = ask.settings.level_in(place, getattr(channel, "parent_id", None))
    lines = [
        f"**{level.capitalize()}**: {counted(raised, 'alert')}{' (now set)' * (level == current)}"
        for level, raised in alerts.items()
    ]
    where = f" in {channel.mention}" if channel else ""
    embed = discord.Embed(title=f"Sensitivity, on the {period_name}", colour=COLOUR)
    embed.description = "\n".join([f"{source}{where}:", *lines])
    embed.set_footer(
        text="An estimate: who answered whom is soon forgotten, and opted-out members are missing."
    )
    labels = [level.capitalize() for level in _LEVELS] + ["Same as the server"] * bool(channel)
    choices = (set_level.button(label, place, number) for number, label in enumerate(labels))
    await ask.reply(embed=embed, view=panel(*choices))


def _chosen(channel: Ignorable | None, role: discord.Role | None) -> dict[int, str]:
    if not channel and not role:
        raise SimmerError("Choose a channel, a category or a role.")
    if role and role.is_default():
        raise SimmerError("@everyone cannot be ignored: ignore channels, or remove Simmer.")
    return {chosen.id: chosen.mention for chosen in (channel, role) if chosen}


@group.command()
@app_commands.describe(channel="A channel or category, with all in it", role="All who have a role")
@may_refuse
async def ignore(
    interaction: discord.Interaction,
    channel: Ignorable | None = None,
    role: discord.Role | None = None,
) -> None:
    """Stop reading a channel, a category or a role."""
    ask, chosen = _manager(interaction), _chosen(channel, role)
    await ask.change_settings(ignored=lambda old: old.union(chosen))
    await ask.reply(f"Simmer now ignores {' and '.join(chosen.values())}.")


@group.command()
@app_commands.describe(channel="An ignored channel or category", role="An ignored role")
@may_refuse
async def unignore(
    interaction: discord.Interaction,
    channel: Ignorable | None = None,
    role: discord.Role | None = None,
) -> None:
    """Read a channel, a category or a role again."""
    ask, chosen = _manager(interaction), _chosen(channel, role)
    await ask.change_settings(ignored=lambda old: old.difference(chosen))
    if channel and is_ignored(channel, ask.settings):
        raise SimmerError(
            f"{channel.mention} is still left out: its category or parent is ignored, or it holds "
            "the alerts. `/simmer settings` lists what is ignored."
        )
    await ask.reply(f"Simmer reads {' and '.join(chosen.values())}.")


async def _show_settings(ask: Ask) -> None:
    settings, guild = ask.settings, ask.guild
    ignored = [f"<@&{id_}>" if guild.get_role(id_) else f"<#{id_}>" for id_ in settings.ignored]
    levels = [f"<#{id_}>: {level}" for id_, level in settings.channel_sensitivity.items()]
    roles = [f"<@&{role}>" for role in settings.moderator_roles]
    rows = {
        "Alert channel": f"<#{settings.alert_channel}>" if settings.alert_channel else "not set up",
        "Role to ping": f"<@&{settings.ping_role}>" if settings.ping_role else "none",
        "Sensitivity": fitted([settings.sensitivity, *levels]),
        "Moderators": fitted(["whoever has Time Out Members", *roles], ", "),
        "Ignored": fitted(ignored, ", ") or "nothing",
        "Members' history": f"kept for {duration(ask.bot.retention)}"
        if settings.history
        else "off",
    }
    embed = discord.Embed(title="Settings", colour=COLOUR)
    for name, value in rows.items():
        embed.add_field(name=name, value=value, inline=False)
    await ask.reply(embed=embed)


@control("history-off", in_place=True)
async def history_off(ask: Ask) -> None:
    """Stop keeping members' history, and erase it."""
    ask.require_manager()
    await ask.change_settings()
    await ask.bot.pipeline.erase_history(ask.guild.id)
    await _show_settings(ask)


@group.command()
@app_commands.describe(
    history="Keep members' scores for mood reports. Turning it off erases them",
    add_moderator_role="Let a role use the cards and the moderators' commands",
    remove_moderator_role="Take that back",
)
@may_refuse
async def settings(
    interaction: discord.Interaction,
    history: bool | None = None,
    add_moderator_role: discord.Role | None = None,
    remove_moderator_role: discord.Role | None = None,
) -> None:
    """Show the settings, or change members' history and who counts as a moderator."""
    ask = _manager(interaction)
    if added := add_moderator_role:
        if added.is_default():
            raise SimmerError("@everyone cannot be a moderator role: choose the moderators' own.")
        await ask.change_settings(moderator_roles=lambda old: old | {added.id})
    if removed := remove_moderator_role:
        await ask.change_settings(moderator_roles=lambda old: old - {removed.id})
    if history:
        await ask.change_settings(history=True)
    if history is False:
        await ask.reply(
            "Turning history off erases every member's stored scores, and ends mood reports and "
            "the sensitivity preview. Alerts and `/pulse` carry on.",
            view=panel(history_off.button("Turn off and erase", style=ButtonStyle.danger)),
        )
    else:
        await _show_settings(ask)
