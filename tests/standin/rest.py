"""The stand-in's REST API. It records every request, honours nonces, and fails on demand."""

import asyncio
import json
import re
import time
from collections import defaultdict
from dataclasses import dataclass, field

from aiohttp import web

from tests.standin import world

PREFIX = "/api/v10"


@dataclass
class Request:
    method: str
    path: str
    body: object
    files: list[bytes]
    time: float = field(default_factory=time.time)


@dataclass
class Fault:
    """Answers matching requests with `status`, or never if that is None."""

    method: str
    path: str
    status: int | None
    times: int = 1
    stored: bool = False
    """That the request takes effect all the same."""


def answer(data, status=200):
    # discord.py wants exactly this type, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


async def _read(request):
    if request.content_type != "multipart/form-data":
        return await request.json() if request.can_read_body else None, []
    form = await request.post()
    files = [part.file.read() for name, part in form.items() if name.startswith("files")]
    return json.loads(form["payload_json"]), files


class Rest:
    def __init__(self):
        self.snowflake = world.Snowflakes()
        self.port = 0
        self.shards = 1
        self.connections_left = 1000
        self.application = {"bot_public": False, "flags": world.MESSAGE_CONTENT_FLAG}
        self.servers: dict[int, world.Server] = {}
        self.messages: defaultdict[int, dict[int, dict]] = defaultdict(dict)
        self.requests: list[Request] = []
        self.faults: list[Fault] = []
        self.commands: list[dict] = []
        self.replies: dict[str, Request] = {}
        """The latest edit of each interaction's reply, by token."""
        self.nonces: dict[str, dict] = {}
        """Clear this to play the minutes after which Discord forgets them."""
        self._closing = asyncio.Event()
        self._routes = {
            "GET /users/@me": lambda _: world.user(world.BOT),
            r"GET /users/(\d+)": lambda _, id_: world.user(int(id_)),
            "GET /oauth2/applications/@me": self._application,
            "GET /gateway/bot": self._gateway,
            r"PUT /applications/\d+/commands": self._commands,
            r"POST /interactions/(\d+)/[^/]+/callback": lambda _, id_: {
                "interaction": {"id": id_, "type": 2}
            },
            r"PATCH /webhooks/\d+/([^/]+)/messages/@original": self._reply,
            r"POST /channels/(\d+)/messages": self._post,
            r"GET /channels/(\d+)/messages": self._history,
            r"(?:GET|PATCH) /channels/(\d+)/messages/(\d+)": self._message,
            r"(?:GET|PATCH) /channels/(\d+)": self._channel,
            r"(?:GET|PATCH) /guilds/(\d+)/members/(\d+)": self._member,
            "GET /users/@me/guilds": self._joined,
            r"GET /guilds/(\d+)": lambda _, id_: self.servers[int(id_)].payload(),
            r"GET /guilds/(\d+)/channels": lambda _, id_: [
                *self.servers[int(id_)].channels.values()
            ],
        }

    async def handle(self, request):
        path = request.path.removeprefix(PREFIX)
        seen = Request(request.method, path, *await _read(request))
        self.requests.append(seen)
        if request.method == "GET":
            seen.body = dict(request.query)
        if request.headers.get("Authorization", f"Bot {world.TOKEN}") != f"Bot {world.TOKEN}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        for fault in self.faults:
            if fault.times and fault.method == seen.method and re.fullmatch(fault.path, path):
                fault.times -= 1
                if fault.stored:
                    self._route(seen)
                if fault.status is None:
                    await self._closing.wait()
                body = {"message": "injected", "code": 0, "retry_after": 0.2, "global": False}
                return answer(body, fault.status or 503)
        data = self._route(seen)
        return answer({"message": "Unknown", "code": 10008}, 404) if data is None else answer(data)

    def _route(self, seen):
        for pattern, handler in self._routes.items():
            if found := re.fullmatch(pattern, f"{seen.method} {seen.path}"):
                return handler(seen, *found.groups())
        return None

    def _application(self, _):
        return {
            **dict.fromkeys(("description", "verify_key"), ""),
            "id": str(world.BOT),
            "name": "Simmer",
            "icon": None,
            "bot_require_code_grant": False,
            "owner": world.user(world.OWNER),
            **self.application,
        }

    def _member(self, _, server, id_):
        return world.member(int(id_), [self.servers[int(server)].role] * (int(id_) == world.BOT))

    def _joined(self, seen):
        after = int(seen.body.get("after", 0))
        listed = [{"id": str(id_), "name": "Stand-in"} for id_ in self.servers if id_ > after]
        return listed[: int(seen.body["limit"])]

    def _gateway(self, _):
        limit = {"total": 1000, "remaining": self.connections_left, "max_concurrency": 1}
        limit["reset_after"] = 3_600_000
        url = f"ws://127.0.0.1:{self.port}/"
        return {"url": url, "shards": self.shards, "session_start_limit": limit}

    def _commands(self, seen):
        ours = {"application_id": str(world.BOT), "description": ""}
        self.commands = [{"id": str(self.snowflake()), **ours, **c} for c in seen.body]
        return self.commands

    def _reply(self, seen, token):
        self.replies[token] = seen
        return world.message(self.snowflake(), 1, world.BOT, seen.body.get("content"))

    @staticmethod
    def _shown(body):
        return {key: body[key] for key in ("content", "embeds", "components") if body.get(key)}

    def _post(self, seen, channel):
        nonce = seen.body.get("nonce")
        if seen.body.get("enforce_nonce") and nonce in self.nonces:
            return self.nonces[nonce]
        id_ = self.snowflake()
        posted = world.message(id_, channel, world.BOT, **self._shown(seen.body))
        self.messages[int(channel)][id_] = self.nonces[nonce] = posted
        return posted

    def _history(self, seen, channel):
        after, before = int(seen.body.get("after", 0)), int(seen.body.get("before", 1 << 63))
        found = [m for id_, m in self.messages[int(channel)].items() if after < id_ < before]
        limit = int(seen.body["limit"])
        return (found[:limit] if "after" in seen.body else found[-limit:])[::-1]

    def _message(self, seen, channel, id_):
        if (found := self.messages[int(channel)].get(int(id_))) and seen.method == "PATCH":
            found.update(self._shown(seen.body))
        return found

    def _channel(self, seen, id_):
        for server in self.servers.values():
            if channel := server.channels.get(int(id_)):
                channel.update(seen.body)
                return channel
        return None
