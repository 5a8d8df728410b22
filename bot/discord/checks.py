"""What `simmer doctor` finds at Discord. It only reads, and opens no gateway session."""

from collections.abc import AsyncIterator, Iterator, Mapping, Sequence

import discord

from analysis.store.servers import ServerSettings
from bot.checks import Finding, Level
from bot.discord.access import BUTTON_NEEDS, is_public, lacking
from bot.discord.alerts.delivery import fit_for_cards
from bot.discord.catch_up import lacks_history
from bot.discord.commands.status import ping_problem
from bot.discord.launch import PORTAL, explained, find_token, intent_remedy, invite_link
from bot.settings import ShardSettings
from models.errors import SimmerError

MOST_SERVERS = 50


def _of_application(app: discord.AppInfo) -> Iterator[Finding]:
    if app.flags.gateway_message_content or app.flags.gateway_message_content_limited:
        yield Finding("ok", "intent", "Message Content is on")
    else:
        yield Finding("fail", "intent", intent_remedy(app.id))
    if app.bot_public:
        yield Finding(
            "warn",
            "invites",
            f"Strangers can invite this bot, and you would hold their data. At {PORTAL}/{app.id}, "
            "set Installation, Install Link to None, then turn off Bot, Public Bot.",
        )
    else:
        yield Finding("ok", "invites", "only you can invite this bot")
    if not app.privacy_policy_url:
        yield Finding(
            "warn",
            "privacy policy",
            "Discord requires one: publish docs/privacy-policy.md, and give its address at "
            f"{PORTAL}/{app.id}/information.",
        )


def _of_server(
    me: discord.Member, channels: Sequence[discord.abc.GuildChannel], settings: ServerSettings
) -> Iterator[Finding]:
    guild = me.guild
    names = {channel.mention: f"#{channel.name}" for channel in channels}
    names |= {role.mention: f"@{role.name}" for role in guild.roles}

    def found(level: Level, text: str) -> Finding:
        for mention, name in names.items():
            text = text.replace(mention, name)
        return Finding(level, guild.name, text)

    try:
        alerts = fit_for_cards(discord.utils.get(channels, id=settings.alert_channel), me)
    except SimmerError as error:
        yield found("fail", str(error))
        return
    yield found("ok", f"alerts go to {alerts.mention}")
    if is_public(alerts):
        text = "so cards show no details: deny View Channel to @everyone there."
        yield found("warn", f"Everyone can read {alerts.mention}, {text}")
    role = guild.get_role(settings.ping_role or 0)
    if settings.ping_role and not role:
        yield found("fail", "The role to ping is gone: choose another with `/simmer setup`.")
    if role and (problem := ping_problem(role, alerts, me)):
        yield found("fail", problem)
    if missing := lacking(me.guild_permissions, BUTTON_NEEDS):
        yield found("warn", f"For Slow mode and Time out, give Simmer's role {missing}.")
    unread = [
        channel.mention
        for channel in channels
        if isinstance(channel, discord.TextChannel)
        and settings.ignored.isdisjoint((channel.id, channel.category_id))
        and lacks_history(channel, me)
    ]
    if unread:
        yield found(
            "warn",
            f"Simmer cannot fully read {len(unread)} channel(s), such as {unread[0]}: allow it "
            "View Channel and Read Message History there, or `/simmer ignore` them.",
        )


async def _of_servers(
    client: discord.Client, servers: Mapping[int, ServerSettings], shards: ShardSettings
) -> AsyncIterator[Finding]:
    joined = [
        guild
        async for guild in client.fetch_guilds(limit=None, with_counts=False)
        if not shards.ids or (guild.id >> 22) % (shards.count or 1) in shards.ids
    ]
    if not joined:
        link = invite_link(client.application_id or 0)
        yield Finding("warn", "permissions", f"Simmer is in no server yet: invite it with {link}")
    for listed in joined[:MOST_SERVERS]:
        settings = servers.get(listed.id)
        if not settings or settings.since is None:
            yield Finding("warn", listed.name, "Nothing is watched yet: run `/simmer setup` there.")
            continue
        guild = await client.fetch_guild(listed.id, with_counts=False)
        me = await guild.fetch_member(client.user.id if client.user else 0)
        for finding in _of_server(me, await guild.fetch_channels(), settings):
            yield finding
    if rest := joined[MOST_SERVERS:]:
        yield Finding("skip", "permissions", f"{len(rest):,} more servers: use `/simmer status`.")


async def check_discord(
    servers: Mapping[int, ServerSettings] | None, shards: ShardSettings
) -> AsyncIterator[Finding]:
    """Check the token, the intent, who can invite the bot, and its permissions in each server."""
    subject = "token"
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    try:
        token = find_token()
        async with discord.Client(intents=discord.Intents(guilds=True)) as client:
            with explained(client):
                await client.login(token)
                yield Finding("ok", subject, f"Discord knows it as {client.user}")
                subject = "permissions"
                for finding in _of_application(await client.application_info()):
                    yield finding
                if servers is None:
                    yield Finding("skip", subject, "Mend the database first.")
                    return
                async for finding in _of_servers(client, servers, shards):
                    yield finding
    except SimmerError as error:
        yield Finding("fail", subject, str(error))
        if subject == "token":
            yield Finding("skip", "intent and permissions", "Mend the token first.")
