"""A command or a click: who asks, what they may see, and the private reply."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Self, TypeVar

import discord
from discord import app_commands

from analysis.charts.canvas import Chart, Inputs, drawn
from analysis.store.servers import ServerSettings
from bot.discord.access import Channel, Spot, can_read, is_moderator
from bot.discord.text import when
from models.errors import SimmerError

if TYPE_CHECKING:
    from bot.discord.client import Simmer

Result = TypeVar("Result")

COLOUR = discord.Colour(0x0072B2)


def attach(chart: Chart, embed: discord.Embed) -> discord.File:
    """Show a chart in an embed, and return the file to send with it."""
    embed.set_image(url="attachment://chart.png")
    return discord.File(BytesIO(chart.png), "chart.png", description=chart.alt)


@dataclass(frozen=True, slots=True)
class Ask:
    """An interaction in a server, already acknowledged. A refusal is a `SimmerError`."""

    interaction: discord.Interaction
    bot: "Simmer"
    guild: discord.Guild
    member: discord.Member

    @classmethod
    def of(cls, interaction: discord.Interaction) -> Self:
        """Refuse an interaction from outside a server that Simmer is in."""
        bot: Simmer = interaction.client  # type: ignore[assignment]
        guild = bot.get_guild(interaction.guild_id or 0)
        if guild is None or guild.unavailable or not isinstance(interaction.user, discord.Member):
            raise SimmerError("Simmer works only in a server that it has joined. Try again there.")
        return cls(interaction, bot, guild, interaction.user)

    @property
    def settings(self) -> ServerSettings:
        """Return the server's settings as they stand."""
        return self.bot.store.servers[self.guild.id]

    async def change_settings(self, **changes: object) -> None:
        """Change the server's settings."""
        await self.bot.store.servers.change(self.guild.id, bot=self.guild.me.id, **changes)

    def require_moderator(self, what: str = "This") -> None:
        """Refuse anyone but a moderator."""
        if not is_moderator(self.member, self.settings):
            raise SimmerError(
                f"{what} is for moderators: it needs the Time Out Members permission, "
                "or a role named in `/simmer settings`."
            )

    def require_manager(self) -> None:
        """Refuse anyone without Manage Server, whatever the server's command overrides say."""
        if not self.member.guild_permissions.manage_guild:
            raise SimmerError("This needs the Manage Server permission.")

    def require_setup(self) -> None:
        """Refuse while nothing is watched."""
        if self.settings.since is None:
            raise SimmerError(
                "Simmer watches nothing here yet: someone with Manage Server can start it with "
                "`/simmer setup`."
            )

    async def require_reader(self, channel: Channel) -> None:
        """Refuse someone who cannot read a channel."""
        if not await can_read(self.bot, self.member, Spot.of(channel)):
            raise SimmerError("You cannot read that channel, so Simmer cannot use it for you.")

    def pace(self, what: str, uses: int, seconds: float) -> None:
        """Refuse a member who has used something costly too often."""
        key, now = (what, self.guild.id, self.member.id), self.bot.now()
        cooldown = self.bot.cooldowns.get(key) or app_commands.Cooldown(uses, seconds)
        self.bot.cooldowns[key] = cooldown
        if wait := cooldown.update_rate_limit(now):
            raise SimmerError(f"That was a lot at once. Try again {when(now + wait + 1)}.")

    async def visible(self, also: Collection[int] = ()) -> dict[int, Spot]:
        """Return the stored channels that the caller can read.

        Discord is asked about membership of a private thread only for this one and those in `also`.
        """
        asked = {self.interaction.channel_id, *also}
        opens: dict[tuple[object, bool], bool] = {}
        seen = {}
        for spot in await self.bot.spots(self.guild):
            if (key := (spot.home, spot.private)) not in opens:
                opens[key] = spot.open_to(self.member)
            if opens[key] or (spot.id in asked and await can_read(self.bot, self.member, spot)):
                seen[spot.id] = spot
        return seen

    async def compute(self, work: Callable[[], Result]) -> Result:
        """Do slow work off the event loop, a few at a time so that scoring keeps its share."""
        async with self.bot.computing:
            return await asyncio.to_thread(work)

    async def chart(self, chart: Callable[[*Inputs], Chart], *inputs: *Inputs) -> Chart:
        """Draw a chart, a few at a time so that a card's is never far back."""
        async with self.bot.computing:
            return await drawn(chart, *inputs)

    async def reply(
        self,
        content: str | None = None,
        *,
        embed: discord.Embed | None = None,
        chart: Chart | None = None,
        file: discord.File | None = None,
        view: discord.ui.View | None = None,
    ) -> None:
        """Replace the private reply."""
        file = attach(chart, embed) if chart and embed else file
        await self.interaction.edit_original_response(
            content=content, embed=embed, attachments=[file] if file else [], view=view
        )
