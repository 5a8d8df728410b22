"""The Time out button: whom, then for how long."""

from datetime import UTC, datetime

import discord

from bot.discord.alerts.buttons import card_if_readable, open_case, record
from bot.discord.alerts.card import Words, people
from bot.discord.alerts.drawing import find_names
from bot.discord.asking import Ask
from bot.discord.components import control, panel
from bot.discord.text import code, duration, when
from models.errors import SimmerError

LENGTHS = (300, 600, 3600, 86_400, 604_800)
MOST_OPTIONS = 25


def _require_power(ask: Ask) -> None:
    for who, subject in ((ask.member, "You lack"), (ask.guild.me, "Simmer lacks")):
        if not who.guild_permissions.moderate_members:
            raise SimmerError(f"{subject} the Time Out Members permission.")


async def _target(ask: Ask, member_id: int) -> discord.Member:
    """Fetch a member as they are now, and apply Discord's rules to the clicker and to Simmer."""
    _require_power(ask)
    try:
        target = await ask.guild.fetch_member(member_id)
    except discord.NotFound:
        raise SimmerError("They are no longer in this server.") from None
    name, owner = code(target.name), ask.guild.owner_id
    # Being timed out hides a member's permissions, so their roles are asked instead.
    if target.id == owner or any(role.permissions.administrator for role in target.roles):
        raise SimmerError(f"{name} is the owner or an administrator, whom nobody can time out.")
    if ask.member.id != owner and ask.member.top_role <= target.top_role:
        raise SimmerError(f"Your highest role is not above that of {name}.")
    if ask.guild.me.top_role <= target.top_role:
        raise SimmerError(
            f"Simmer's role is not above that of {name}: move it up under Server Settings → Roles."
        )
    return target


@control("timeout")
async def ask_whom(ask: Ask, case_id: int) -> None:
    """Offer the incident's participants."""
    case = await open_case(ask, case_id)
    _require_power(ask)
    names = Words.on(await card_if_readable(ask, case)).names
    targets = case.incident.targets if case.incident else ()
    members = tuple(names)
    if incident := case.incident:
        members = tuple(dict.fromkeys((*people(incident), *incident.participants)))[:MOST_OPTIONS]
        await find_names(ask.bot, members, names)
    if not members:
        raise SimmerError("Who took part has been erased or has expired.")
    options = (
        discord.SelectOption(
            label=names.get(member, member)[:100],
            value=member,
            description=f"{member}{', a target' if member in targets else ''}",
        )
        for member in members
    )
    await ask.reply(
        "Time out whom?", view=panel(ask_length.menu("Choose a member", options, case.id))
    )


@control("timeout-who", in_place=True)
async def ask_length(ask: Ask, case_id: int, member_id: int) -> None:
    """Offer the lengths."""
    await open_case(ask, case_id)
    target = await _target(ask, member_id)
    lengths = (
        apply.button(
            duration(seconds), case_id, member_id, seconds, style=discord.ButtonStyle.danger
        )
        for seconds in LENGTHS
    )
    await ask.reply(f"Time out {code(target.name)} for how long?", view=panel(*lengths))


@control("timeout-set", in_place=True)
async def apply(ask: Ask, case_id: int, member_id: int, seconds: int) -> None:
    """Time a member out, unless they already are for longer."""
    case = await open_case(ask, case_id)
    async with ask.bot.enforcing[ask.guild.id]:
        target = await _target(ask, member_id)
        name, until = code(target.name), datetime.fromtimestamp(ask.bot.now() + seconds, UTC)
        if target.timed_out_until and target.timed_out_until >= until:
            ends = when(target.timed_out_until.timestamp(), "f")
            raise SimmerError(f"{name} is already timed out until {ends}, so nothing was changed.")
        await target.timeout(until, reason=f"Simmer, for {ask.member.name} ({ask.member.id})")
    await record(ask, case, f"timed out a member for {duration(seconds)}", f"<@{target.id}>")
    await ask.reply(f"{name} is timed out. It ends {when(until.timestamp())}.")
