"""The stand-in's gateway, and the people who use it."""

import asyncio
import sys
from collections import deque
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from aiohttp import web

from tests.chats import FIGHT
from tests.standin import world
from tests.standin.process import started
from tests.standin.rest import PREFIX, Rest

LAUNCHER = Path(__file__).with_name("launcher.py")
PATIENCE, MOST_REPLAYED = 90, 5000
_OPTION_TYPES = {str: 3, int: 4, bool: 5}


async def until(condition, seconds=PATIENCE):
    """Wait for a function to return something true, and return that."""
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return result


def _is_final(reply):
    return reply and not (reply.body.get("content") or "").endswith("…")


@dataclass
class Session:
    """A shard's session. Its events are kept, so that a resume can replay them."""

    shard: tuple[int, int]
    socket: web.WebSocketResponse
    events: deque[dict] = field(default_factory=lambda: deque(maxlen=MOST_REPLAYED))
    sent: int = 0

    def serves(self, server):
        return (server.id >> 22) % self.shard[1] == self.shard[0]

    async def send(self, name, data):
        self.sent += 1
        self.events.append({"op": 0, "t": name, "d": data, "s": self.sent})
        with suppress(ConnectionError):
            await self.socket.send_json(self.events[-1])


class StandIn(Rest):
    def __init__(self):
        super().__init__()
        self.sessions: dict[str, Session] = {}
        self.keeps_history = True
        self.close_code = None
        """Set this to refuse the next identify, as 4014 does for a missing intent."""

    async def __aenter__(self):
        app = web.Application(client_max_size=25 << 20)
        app.router.add_get("/", self._socket)
        app.router.add_route("*", PREFIX + "/{path:.*}", self.handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        self._closing.set()
        await self._runner.cleanup()

    async def _socket(self, request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            op, data = frame.json()["op"], frame.json()["d"]
            if op == 1:
                # An instant answer races discord.py's own clock, which then warns of a lag.
                await asyncio.sleep(0.05)
                await socket.send_json({"op": 11})
            elif op == 2 and self.close_code:
                await socket.close(code=self.close_code)
            elif op == 2:
                await self._identify(Session(tuple(data.get("shard", (0, 1))), socket))
            elif op == 6 and (session := self.sessions.get(data["session_id"])):
                session.socket = socket
                for event in [e for e in session.events if e["s"] > data["seq"]]:
                    await socket.send_json(event)
                await session.send("RESUMED", {})
            elif op == 6:
                await socket.send_json({"op": 9, "d": False})
        return socket

    async def _identify(self, session):
        id_ = str(self.snowflake())
        servers = [server for server in self.servers.values() if session.serves(server)]
        ready = {
            "user": world.user(world.BOT),
            "session_id": id_,
            "shard": session.shard,
            "resume_gateway_url": f"ws://127.0.0.1:{self.port}/",
            "guilds": [{"id": str(server.id), "unavailable": True} for server in servers],
        }
        await session.send("READY", ready)
        for server in servers:
            await session.send("GUILD_CREATE", server.payload())
        others = {key: s for key, s in self.sessions.items() if s.shard != session.shard}
        self.sessions = others | {id_: session}

    async def cut(self, *, resumable):
        """Drop every connection. Unless a session can be resumed, its events are lost from now."""
        sessions = list(self.sessions.values())
        if not resumable:
            self.sessions = {}
        for session in sessions:
            await session.socket.close(code=4000)

    def add_server(self):
        """Make a server, before the bot starts. Each is on the shard after the last one's."""
        id_ = 10**9 + len(self.servers) << 22
        server = world.Server(id_, *(self.snowflake() for _ in range(3)))
        self.servers[server.id] = server
        return server

    async def emit(self, server, name, data):
        """Send an event to the shard that serves a server. It is lost if there is none."""
        for session in list(self.sessions.values()):
            if session.serves(server):
                await session.send(name, data)

    async def say(self, server, author, text, *, channel=None, mention=None):
        """Send a member's message, which also joins the channel's history."""
        id_, channel = self.snowflake(), channel or server.general
        said = world.message(
            id_,
            channel,
            author,
            f"<@{mention}> {text}" if mention else text,
            mentions=[world.user(mention)] if mention else [],
        )
        if self.keeps_history:
            self.messages[channel][id_] = said
        server.channels[channel]["last_message_id"] = str(id_)
        event = said | {"guild_id": str(server.id), "member": world.member(author)}
        await self.emit(server, "MESSAGE_CREATE", event)
        return id_

    async def fight(self, server, lines=FIGHT, *, first=5, channel=None):
        """Have two members trade lines."""
        for turn, text in enumerate(lines):
            author, other = first + turn % 2, first + 1 - turn % 2
            await self.say(server, author, text, channel=channel, mention=other)

    async def _interact(self, server, author, kind, data, **fields):
        id_ = self.snowflake()
        token = f"interaction-{id_}"
        held = world.ADMINISTRATOR if author == world.OWNER else world.EVERYONE
        event = {
            "id": str(id_),
            "application_id": str(world.BOT),
            "type": kind,
            "token": token,
            "version": 1,
            "attachment_size_limit": 10 << 20,
            "guild_id": str(server.id),
            "channel": server.channels[server.general],
            "member": world.member(author) | {"permissions": str(held)},
            "data": data,
        }
        await self.emit(server, "INTERACTION_CREATE", event | fields)
        return await until(lambda: _is_final(reply := self.replies.get(token)) and reply)

    async def slash(self, server, command, *, author=world.OWNER, **options):
        """Run a command and return the request that replied. `channel` and `ping_role` take ids."""
        name, *sub = command.split()
        kinds = {"channel": 7, "ping_role": 8, "role": 8}
        given = [
            {"name": key, "type": kinds[key], "value": str(value)}
            if key in kinds
            else {"name": key, "type": _OPTION_TYPES[type(value)], "value": value}
            for key, value in options.items()
        ]
        resolved = {
            "channels": {str(id_): c | {"permissions": "0"} for id_, c in server.channels.items()},
            "roles": {role["id"]: role for role in server.payload()["roles"]},
        }
        given = [{"name": sub[0], "type": 1, "options": given}] if sub else given
        data = {"id": "1", "name": name, "type": 1, "options": given, "resolved": resolved}
        return await self._interact(server, author, 2, data)

    async def click(self, server, card, label, *, author=world.OWNER):
        """Press a button on a posted message, and return the request that replied."""
        buttons = (button for row in card["components"] for button in row["components"])
        (custom_id,) = (button["custom_id"] for button in buttons if button["label"] == label)
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(server, author, 3, data, message=card)

    async def set_up(self, server):
        return await self.slash(
            server, "simmer setup", channel=server.alerts, ping_role=server.role
        )

    async def status(self, server):
        """Return all the text of `/simmer status`."""
        (embed,) = (await self.slash(server, "simmer status")).body["embeds"]
        return "\n".join([embed["description"], *(field["value"] for field in embed["fields"])])

    async def status_with(self, server, words):
        """Wait for the status to hold some words, and return it."""
        status = ""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while words not in (status := await self.status(server)):  # noqa: ASYNC110
                    await asyncio.sleep(0.3)
        assert words in status, status
        return status

    def cards(self, server):
        return [m for m in self.messages[server.alerts].values() if m.get("components")]

    @asynccontextmanager
    async def bot(self, folder, *arguments, connected=True, python=sys.executable, **environment):
        """Run `simmer run`, or other arguments, with its settings and data under `folder`."""
        before = set(self.sessions)
        command = (python, "-P", LAUNCHER, str(self.port), *(arguments or ["run"]))
        async with started(command, folder, self.snowflake(), environment) as bot:
            if connected:
                await until(lambda: self.sessions.keys() - before or bot.has_ended)
                assert not bot.has_ended, bot.log
            yield bot

    async def finished(self, folder, *arguments, **environment):
        """Run a command to its end."""
        async with self.bot(folder, *arguments, connected=False, **environment) as bot:
            await bot.ended()
        return bot
