"""What the stand-in's Discord holds, as payloads."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from analysis.store.readings import first_id

BOT, OWNER = 900, 901
TOKEN = "stand-in.token.for-loopback"
VIEW_CHANNEL, ADMINISTRATOR = 1 << 10, 1 << 3
MESSAGE_CONTENT_FLAG = 1 << 19
EVERYONE = VIEW_CHANNEL | 1 << 11 | 1 << 16


class Snowflakes:
    def __init__(self):
        self._last = 0
        self.behind = 0
        """Set this before making anything, and clear it later, to play the past."""

    def __call__(self):
        self._last = max(self._last + 1, first_id(time.time() - self.behind))
        return self._last


def user(id_):
    name = {BOT: "Simmer", OWNER: "owner"}.get(id_, f"member{id_}")
    return {
        "id": str(id_),
        "username": name,
        "discriminator": "0",
        "avatar": None,
        "bot": id_ == BOT,
    }


def member(id_, roles=()):
    joined = "2024-01-01T00:00:00+00:00"
    return {"user": user(id_), "roles": [*map(str, roles)], "flags": 0, "joined_at": joined}


def message(id_, channel, author, content="", **fields):
    return {
        "id": str(id_),
        "channel_id": str(channel),
        "type": 0,
        "content": content or "",
        "author": user(author),
        "timestamp": datetime.now(UTC).isoformat(),
        **fields,
    }


@dataclass
class Server:
    """A public channel and an alert channel that only administrators and the bot can read."""

    id: int
    general: int
    alerts: int
    role: int
    """The bot's and the moderators' role, which is mentionable."""
    channels: dict = field(default_factory=dict)
    powers: int = ADMINISTRATOR
    """What that role may do."""

    def __post_init__(self):
        self.add_channel(self.general, "general")
        self.add_alerts(self.alerts)

    def add_alerts(self, id_):
        hidden = {"id": str(self.id), "type": 0, "allow": "0", "deny": str(VIEW_CHANNEL)}
        self.alerts = id_
        self.add_channel(id_, "alerts", [hidden])

    def add_channel(self, id_, name, overwrites=()):
        self.channels[id_] = {
            "id": str(id_),
            "guild_id": str(self.id),
            "type": 0,
            "name": name,
            "position": len(self.channels),
            "permission_overwrites": list(overwrites),
        }

    def payload(self):
        roles = [(self.id, "@everyone", EVERYONE), (self.role, "staff", self.powers)]
        return {
            "id": str(self.id),
            "name": "Stand-in",
            "unavailable": False,
            "owner_id": str(OWNER),
            "member_count": 10,
            "roles": [
                {"id": str(id_), "name": name, "permissions": str(bits), "position": position}
                | {"mentionable": True}
                for position, (id_, name, bits) in enumerate(roles)
            ],
            "channels": list(self.channels.values()),
            "members": [member(BOT, [self.role])],
        }
