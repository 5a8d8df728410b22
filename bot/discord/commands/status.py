"""`/simmer status`: what is watched, what is not and why, and how alerts are doing."""

from collections import defaultdict

import discord

from analysis.store.readings import DAY
from analysis.wording import counted
from bot.discord.access import BUTTON_NEEDS, Spot, is_public, is_restricted, lacking
from bot.discord.alerts.delivery import alert_channel
from bot.discord.asking import COLOUR, Ask
from bot.discord.commands.periods import WEEK, within_retention
from bot.discord.scope import Chat, is_ignored
from bot.discord.text import fitted, when
from models.errors import SimmerError

_WATCHED, _IGNORED = "Watched, with their threads", "Ignored"
_BLIND = "Not seen: Simmer lacks View Channel"
_RESTRICTED = "Details only: some alert readers may not see these"
_ROOM = 700


def ping_problem(
    role: discord.Role, channel: discord.TextChannel, me: discord.Member
) -> str | None:
    """Say why a role would not hear of an alert."""
    if role.is_default():
        return "Alerts are for moderators: choose their role, not @everyone."
    if not role.mentionable and not channel.permissions_for(me).mention_everyone:
        return (
            f"Simmer cannot ping {role.mention}. Turn on “Allow anyone to @mention this role”, or "
            f"allow Simmer “Mention @everyone, @here and All Roles” in {channel.mention}."
        )
    return None


def add_coverage(embed: discord.Embed, ask: Ask, alerts: discord.abc.GuildChannel | None) -> None:
    """List the channels by how they are watched. Those hidden from the caller are only counted."""
    groups: defaultdict[str, list[discord.abc.GuildChannel]] = defaultdict(list)
    for channel in sorted(ask.guild.channels, key=lambda channel: channel.position):
        if not isinstance(channel, Chat | discord.ForumChannel) or channel == alerts:
            continue
        if is_ignored(channel, ask.settings):
            groups[_IGNORED].append(channel)
        elif not channel.permissions_for(ask.guild.me).view_channel:
            groups[_BLIND].append(channel)
        else:
            groups[_WATCHED].append(channel)
            if alerts and is_restricted(Spot.of(channel), alerts):
                groups[_RESTRICTED].append(channel)
    for name in (_WATCHED, _BLIND, _IGNORED, _RESTRICTED):
        if channels := groups.get(name):
            shown = [c.mention for c in channels if c.permissions_for(ask.member).view_channel]
            if hidden := len(channels) - len(shown):
                shown.insert(0, f"{hidden:,} that you cannot see")
            value = fitted(shown, ", ", _ROOM)
            embed.add_field(name=f"{name} ({len(channels):,})", value=value, inline=False)
    unseen = "DMs, speech, images, and private threads that Simmer has not been added to."
    if not ask.guild.me.guild_permissions.manage_threads:
        embed.add_field(name="Never seen", value=unseen, inline=False)
    else:
        embed.add_field(name="Never seen", value="DMs, speech and images.", inline=False)
    if missing := lacking(ask.guild.me.guild_permissions, BUTTON_NEEDS):
        embed.add_field(
            name="Slow mode or Time out may be refused",
            value=f"Simmer's role lacks {missing}.",
            inline=False,
        )


def _problems(ask: Ask) -> list[str]:
    problems = [ask.bot.outbox.problem(ask.guild.id)]
    if ask.bot.pipeline.problem:
        problems.append("Simmer cannot write to its database: its operator should read the log.")
    if ask.bot.pipeline.queue.is_backed_up:
        problems.append("Messages are arriving faster than Simmer can read them.")
    try:
        channel = alert_channel(ask.guild, ask.settings.alert_channel)
    except SimmerError as error:
        problems.append(str(error))
    else:
        if is_public(channel):
            problems.append(f"Everyone can read {channel.mention}, so all cards are restricted.")
        if role := ask.guild.get_role(ask.settings.ping_role or 0):
            problems.append(ping_problem(role, channel, ask.guild.me))
        elif ask.settings.ping_role:
            problems.append("The role to ping is gone: choose another with `/simmer setup`.")
    return [f"⚠ {problem}" for problem in dict.fromkeys(problems) if problem]


async def show_status(ask: Ask) -> None:
    """Reply with the server's status."""
    ask.require_setup()
    bot, server, now = ask.bot, ask.guild.id, ask.bot.now()
    period, period_name = within_retention(ask, WEEK)
    tally = await bot.store.readings.tally(server, now - period + DAY)
    alerts, dismissed, waiting, deleted = await bot.store.cases.counts(server, now - period)
    read = tally.scored + tally.unscored
    embed = discord.Embed(title="Status", colour=COLOUR)
    well = f"All is well. Alerts go to <#{ask.settings.alert_channel}>."
    embed.description = "\n".join(_problems(ask)) or well
    add_coverage(embed, ask, ask.guild.get_channel(ask.settings.alert_channel or 0))
    quiet = [
        f"{channel.mention} until {when(until, 't')}"
        for id_, until in ask.settings.quiet_until.items()
        if until > now
        and (channel := ask.guild.get_channel_or_thread(id_))
        and Spot.of(channel).open_to(ask.member)
    ]
    if quiet:
        embed.add_field(
            name="Quieted, but for threats", value=fitted(quiet, "\n", 400), inline=False
        )
    embed.add_field(
        name="Backlog",
        value=f"{counted(bot.pipeline.queue.waiting(str(server)), 'message')} and "
        f"{counted(waiting, 'alert')} waiting",
        inline=False,
    )
    shed = tally.shed + bot.pipeline.queue.shed[str(server)]
    lost = f"\n{counted(deleted, 'card')} deleted, and posted again if the incident went on"
    embed.add_field(
        name=period_name.capitalize(),
        value=f"{counted(read, 'message')} read, {tally.unscored / max(1, read):.0%} of them "
        "unscored (no English words or emoji)\n"
        f"{shed:,} skipped under overload\n"
        f"{counted(alerts, 'alert')}, {dismissed:,} marked not a problem{lost * bool(deleted)}",
        inline=False,
    )
    await ask.reply(embed=embed)
