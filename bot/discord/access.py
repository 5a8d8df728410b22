"""Who can see what. Where Discord's answer is not known, the answer is no."""

from collections.abc import Collection, Iterable
from itertools import product
from typing import NamedTuple

import discord
from discord.abc import GuildChannel

from analysis.store.readings import Place
from analysis.store.servers import ServerSettings

Channel = GuildChannel | discord.Thread

ALERT_NEEDS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
BUTTON_NEEDS = discord.Permissions(moderate_members=True, manage_channels=True, manage_threads=True)
_VIEW = discord.Permissions.view_channel.flag
_HISTORY = discord.Permissions.read_message_history.flag
_NAMES = {"read_messages": "View Channel", "moderate_members": "Time Out Members"}


def lacking(held: discord.Permissions, needed: discord.Permissions) -> str:
    """Name the permissions that are needed and not held, as Discord's settings do."""
    names = (name for name, missing in needed & ~held if missing)
    return ", ".join(_NAMES.get(name, name.replace("_", " ").title()) for name in names)


def is_moderator(member: discord.Member, settings: ServerSettings) -> bool:
    """Say whether a member has Moderate Members or a named role, and is not timed out."""
    named = not member.is_timed_out() and any(map(member.get_role, settings.moderator_roles))
    return member.guild_permissions.moderate_members or named


def is_public(channel: GuildChannel) -> bool:
    """Say whether everyone can read a channel."""
    return channel.permissions_for(channel.guild.default_role).view_channel


class Spot(NamedTuple):
    """A channel or thread, as permissions see it."""

    id: int
    home: GuildChannel | None
    """Itself or its parent; None if that is deleted."""
    private: bool = False

    @classmethod
    def of(cls, channel: Channel) -> "Spot":
        """Describe a channel that is at hand."""
        if isinstance(channel, discord.Thread):
            return cls(channel.id, channel.parent, channel.is_private())
        return cls(channel.id, channel)

    def open_to(self, member: discord.Member) -> bool:
        """Say whether a member can read it without having been added to a private thread."""
        if self.home is None:
            return member.guild_permissions.administrator
        held = self.home.permissions_for(member)
        return _reads(held) and (held.manage_threads or not self.private)


def _reads(held: discord.Permissions) -> bool:
    return held.view_channel and held.read_message_history


def spots(guild: discord.Guild, ids: Iterable[int], places: Iterable[Place]) -> list[Spot]:
    """Describe channels by id. Stored places stand in for archived threads."""
    stored = {
        place.channel: Spot(place.channel, guild.get_channel(place.parent or 0), place.private)
        for place in places
    }
    return [
        Spot.of(channel)
        if (channel := guild.get_channel_or_thread(id_))
        else stored.get(id_, Spot(id_, None))
        for id_ in ids
    ]


async def can_read(client: discord.Client, member: discord.Member, spot: Spot) -> bool:
    """Say whether a member can read a channel, asking Discord about a private thread."""
    if spot.open_to(member):
        return True
    if not spot.private or not spot._replace(private=False).open_to(member):
        return False
    try:
        await client.http.get_thread_member(spot.id, member.id)
    except discord.HTTPException:
        return False
    return True


class _Rule:
    """Who holds one permission in one channel, by Discord's order of overwrites."""

    def __init__(self, channel: GuildChannel, flag: int) -> None:
        self.roles: dict[int, bool] = {}
        self.members: dict[int, bool] = {}
        for holder, overwrite in channel.overwrites.items():
            allow, deny = overwrite.pair()
            if (allow.value | deny.value) & flag:
                is_role = discord.Role in (type(holder), getattr(holder, "type", None))
                (self.roles if is_role else self.members)[holder.id] = bool(allow.value & flag)
        self._everyone = self.roles.pop(channel.guild.id, None)
        self._granted = {r.id for r in channel.guild.roles if r.permissions.value & flag}
        self._by_default = channel.guild.id in self._granted

    def holds(self, roles: Collection[int], member: int) -> bool:
        if member in self.members:
            return self.members[member]
        if verdicts := [self.roles[role] for role in roles if role in self.roles]:
            return any(verdicts)
        if self._everyone is not None:
            return self._everyone
        return self._by_default or not self._granted.isdisjoint(roles)


def _covers(guild: discord.Guild, reader: _Rule, source: _Rule) -> bool:
    """Say whether everyone who could hold `reader` also holds `source`.

    If anyone does not, then one role that lets them in and one that keeps them out is enough to
    show it, so only such pairs are tried. 0 stands for no role, and for an ordinary member.
    """
    own = guild.self_role
    roles = [0, *(r.id for r in guild.roles if r != own and not r.permissions.administrator)]
    members = {0, *reader.members, *source.members} - {guild.me.id, guild.owner_id}
    ways_in = [role for role in roles if role == 0 or reader.holds([role], 0)]
    ways_out = [role for role in roles if role == 0 or source.roles.get(role) is False]
    return not any(
        reader.holds(held, member) and not source.holds(held, member)
        for member, *held in product(members, ways_in, ways_out)
    )


def is_restricted(spot: Spot, alerts: GuildChannel, *, shown: bool = False) -> bool:
    """Say whether a card in `alerts` must hide a channel. A deleted one stays as it was `shown`."""
    if spot.private or is_public(alerts):
        return True
    if spot.home is None:
        return not shown
    readers = _Rule(alerts, _VIEW)
    return not all(
        _covers(alerts.guild, readers, _Rule(spot.home, flag)) for flag in (_VIEW, _HISTORY)
    )
