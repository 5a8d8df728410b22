"""The client: it owns the store, the pipeline and the outbox, and hands events to them."""

import asyncio
import logging
import sys
from collections import defaultdict
from collections.abc import Collection
from contextlib import AsyncExitStack, suppress
from typing import Any

import discord
from discord import app_commands

from analysis.live.faults import log_fault
from analysis.live.pipeline import Pipeline
from analysis.live.recent import Recent
from analysis.scoring import ScoringPool
from analysis.store.readings import DAY
from analysis.store.store import Store
from bot.discord import access
from bot.discord.alerts.outbox import Outbox
from bot.discord.catch_up import CatchUp
from bot.discord.intake import Intake
from bot.discord.routing import Tree, route_click
from bot.discord.upkeep import start_upkeep
from bot.settings import Settings, settings_folder

log = logging.getLogger(__name__)

INTENTS = discord.Intents(guilds=True, guild_messages=True, message_content=True)
DRAIN_SECONDS, DELIVERY_SECONDS = 5, 2
MOST_COOLDOWNS, MOST_COMPUTING = 10_000, 2


class Simmer(discord.AutoShardedClient):
    """The bot, on the shards that the settings give it. `options` go to discord.py."""

    store: Store
    pipeline: Pipeline

    def __init__(self, settings: Settings, pool: ScoringPool, **options: Any) -> None:
        if settings.shards.count:
            options |= {"shard_count": settings.shards.count, "shard_ids": settings.shards.ids}
        super().__init__(
            intents=INTENTS,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **options,
        )
        self.pool, self.window = pool, settings.window.size
        self.retention = settings.storage.retention_days * DAY
        self.tree, self.intake, self.outbox = Tree(self), Intake(self), Outbox(self)
        self.catch_up = CatchUp(self)
        self.cooldowns: Recent[tuple[str, int, int], app_commands.Cooldown] = Recent(MOST_COOLDOWNS)
        self.computing = asyncio.Semaphore(MOST_COMPUTING)
        self.enforcing: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        """Held while a server's slow modes or time-outs are read and then changed."""
        self._folder = settings.storage.folder.expanduser()
        self._resources = AsyncExitStack()
        self._opened: set[int] = set()

    @staticmethod
    def now() -> float:
        """Return the time in Unix seconds."""
        return discord.utils.utcnow().timestamp()

    async def setup_hook(self) -> None:
        """Open the store, carry on from the last run, and register the commands."""
        resources = self._resources
        self.store = await resources.enter_async_context(
            Store.open(self._folder, settings_folder(), self.pool.name)
        )
        self.pipeline = Pipeline(self.store, self.pool, self.window, self.now, self.outbox.wake)
        resources.push_async_callback(self.outbox.close, DELIVERY_SECONDS)
        resources.push_async_callback(self.pipeline.close, DRAIN_SECONDS)
        resources.callback(self.catch_up.close)
        await self.pipeline.restore()
        self._shed_before_parsing()
        await self.tree.sync()
        for loop in start_upkeep(self):
            resources.callback(loop.cancel)

    def _shed_before_parsing(self) -> None:
        """Drop a raid's surplus unparsed, or it delays every server that shares the connection.

        discord.py has no public hook before it builds a message, which is most of the cost.
        """
        parsers = self._connection.parsers
        parse = parsers["MESSAGE_CREATE"]

        def parse_unless_full(data: dict[str, Any]) -> None:
            if not self.pipeline.queue.turns_away(data.get("guild_id", "")):
                parse(data)

        parsers["MESSAGE_CREATE"] = parse_unless_full

    async def close(self) -> None:
        """Finish what has been taken in, and disconnect. The next run reads what comes later."""
        self.intake.is_open = False
        try:
            await self._resources.aclose()
        finally:
            await super().close()

    async def find_channel(self, channel: int) -> object:
        """Return a channel, asking Discord if it is an archived thread; None if it is gone."""
        with suppress(discord.NotFound, discord.Forbidden):
            return self.get_channel(channel) or await self.fetch_channel(channel)
        return None

    async def spots(
        self, guild: discord.Guild, ids: Collection[int] | None = None
    ) -> list[access.Spot]:
        """Describe some channels, or all that have been read."""
        places = await self.store.readings.places(guild.id, ids)
        return access.spots(guild, [p.channel for p in places] if ids is None else ids, places)

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        """Log a fault without the event, which holds members' text."""
        if error := sys.exception():
            log_fault(log, f"in {event_method}", error)

    async def on_message(self, message: discord.Message) -> None:
        """Take a message in."""
        await self.intake.receive(message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        """Take an edit in, whether or not the message is cached."""
        await self.intake.receive(event.message, edited=True)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Handle a click. Commands go through the tree."""
        if interaction.type is discord.InteractionType.component:
            await route_click(interaction)

    async def on_ready(self) -> None:
        """Erase the servers that removed Simmer while it was away. An outage still lists them."""
        log.info("Connected as %s, in %d server(s).", self.user, len(self.guilds))
        for server, settings in list(self.store.servers.known.items()):
            is_ours = (server >> 22) % (self.shard_count or 1) in (self.shard_ids or self.shards)
            same_bot = self.user and settings.bot == self.user.id
            if is_ours and same_bot and not self.get_guild(server):
                await self._erase(server)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        """Take a server up, at the start or after an outage or a lost session."""
        if self.intake.is_open:
            self.catch_up.begin(guild)
            await self._review(guild)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        """Expect a gap after an outage."""
        self.catch_up.interrupt(guild.id)

    async def on_shard_connect(self, shard: int) -> None:
        """Expect gaps after a new session. A resumed one has none, and does not come here."""
        for guild in self.guilds:
            if guild.shard_id == shard:
                self.catch_up.interrupt(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Erase a server that has removed Simmer."""
        await self._erase(guild.id)

    async def _erase(self, server: int) -> None:
        self.catch_up.interrupt(server)
        self.outbox.forget(server)
        await self.pipeline.erase_server(server)
        log.info("Erased the data of server %d, which removed Simmer.", server)

    async def _review(self, guild: discord.Guild) -> None:
        """Follow a change of permissions: it may mend delivery, or expose cards."""
        if (alerts := self.store.servers[guild.id].alert_channel) is None:
            return
        self.outbox.review(guild.id)
        channel = guild.get_channel(alerts)
        if not isinstance(channel, discord.TextChannel) or not access.is_public(channel):
            self._opened.discard(guild.id)
        elif guild.id not in self._opened:
            self._opened.add(guild.id)
            log.warning("Everyone can read server %d's alerts, so they are restricted.", guild.id)
            self.outbox.wake(guild.id)
            await self.outbox.restrict_old_cards(channel)

    async def on_guild_channel_update(self, _: object, after: discord.abc.GuildChannel) -> None:
        """Review after a channel's overwrites may have changed."""
        await self._review(after.guild)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        """Review after what may have been the alert channel has gone."""
        await self._review(channel.guild)

    async def on_guild_role_update(self, _: object, after: discord.Role) -> None:
        """Review after a role's permissions may have changed."""
        await self._review(after.guild)

    async def on_member_update(self, _: object, after: discord.Member) -> None:
        """Review after Simmer's own roles have changed. It hears of no other member's."""
        await self._review(after.guild)
