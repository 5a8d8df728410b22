"""A small server in simcord, with the real bot, model and database."""

import discord
from simcord.backend.models import Overwrite

from bot.discord.client import Simmer
from bot.settings import Settings
from tests.chats import FIGHT

HIDDEN = discord.PermissionOverwrite(view_channel=False)
SHOWN = discord.PermissionOverwrite(view_channel=True)
PRIVATE_THREAD = discord.ChannelType.private_thread.value


def new_bot(pool):
    return Simmer(Settings(), pool, shard_count=1)


def text_of(message):
    """Return all that a message or a reply shows."""
    message = getattr(message, "response", message)
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [f"{field.name}: {field.value}" for field in embed.fields]
    return "\n".join(filter(None, parts))


def labels(message):
    message = getattr(message, "message", message)
    return [item.label for row in message.components for item in row.children]


class Scene:
    def __init__(self, env, pool):
        self.env, self.backend, self._pool = env, env.backend, pool
        owner = env.create_user("owner")
        self.guild = guild = env.create_guild(owner=owner)
        self.bot_role = next(role for role in guild.roles.values() if role.name != "@everyone")
        powers = discord.Permissions(moderate_members=True, manage_channels=True)
        self.mods = guild.create_role("Mods", permissions=powers, mentionable=True)
        managers = guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.general = guild.create_text_channel("general")
        self.alerts = self.private_channel("alerts", self.mods)
        self.manager = self.member("manager", self.mods, managers)
        self.mod, self.other_mod = self.member("mod", self.mods), self.member("mod2", self.mods)
        self.ann, self.bob = self.member("ann"), self.member("bob")

    @property
    def bot(self):
        return self.env.bot

    def member(self, name, *roles):
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    def private_channel(self, name, *readers):
        overwrites = {self.guild.default_role: HIDDEN, self.env.bot.user: SHOWN}
        overwrites |= dict.fromkeys(readers, SHOWN)
        return self.guild.create_text_channel(name, overwrites=overwrites)

    async def thread(self, parent, *members, private=False):
        kind = {"type": PRIVATE_THREAD} if private else {}
        thread = self.backend.create_thread(parent.id, "thread", self.ann.id, **kind)
        for member in (self.bob, self.bot.user, *members):
            self.backend.add_thread_member(thread.id, member.id)
        await self.env.settle()
        return next(handle for handle in parent.threads if handle.id == thread.id)

    async def overwrite(self, channel, holder, *, role=True, **permissions):
        allow, deny = discord.PermissionOverwrite(**permissions).pair()
        entry = Overwrite(holder.id, 0 if role else 1, allow.value, deny.value)
        self.backend.set_overwrite(channel.id, entry)
        await self.env.settle()

    async def manage(self, command, **options):
        return await self.manager.slash(self.general, f"simmer {command}", **options)

    async def set_up(self):
        return await self.manage("setup", channel=self.alerts, ping_role=self.mods)

    async def fight(self, channel=None, lines=FIGHT, pair=None):
        """Have two members trade insults, and let the card catch up."""
        pair, said = pair or (self.ann, self.bob), []
        for turn, line in enumerate(lines):
            author, other = pair[turn % 2], pair[1 - turn % 2]
            said.append(await author.send(channel or self.general, f"{other.mention} {line}"))
        await self.wait(10)
        return said

    async def chat(self, author, lines, channel=None):
        for line in lines:
            await author.send(channel or self.general, line)

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def restart(self, after=0, meanwhile=None):
        """Stop the bot, let time pass unseen, and start a new one on the same database."""
        await self.stop()
        self.backend.advance_clock(after)
        if meanwhile:
            meanwhile()
        await self.env.restart_bot(new_bot(self._pool))
        await self.wait(2)

    async def stop(self):
        await self.env.settle()
        with self.env.time_context():
            await self.bot.close()
        self.backend.subscribers.clear()

    @property
    def posts(self):
        return [m for m in self.alerts.history() if not m.is_system() and m.author.bot]

    @property
    def cards(self):
        return [message for message in self.posts if message.components]

    @property
    def card(self):
        (card,) = self.cards
        return card

    def requests(self, method, path=""):
        return [r for r in self.env.http_requests if r.method == method and path in r.path]

    @property
    def pings(self):
        """Return the bodies of the posts that were allowed to notify the role."""
        posts = (request.json for request in self.requests("POST", f"{self.alerts.id}/messages"))
        return [body for body in posts if body["allowed_mentions"].get("roles")]

    async def rows(self, sql, *values):
        return await self.bot.store.database.query(sql, values)

    async def stored(self, member=None):
        """Count the stored messages."""
        sql = "SELECT count(*) FROM readings WHERE ?1 IS NULL OR author = ?1"
        return (await self.rows(sql, member and member.id))[0][0]
