"""A chat message before and after scoring. Ids are strings, times are Unix seconds."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from models.signals import NEUTRAL, Signals

_MENTION = re.compile(r"<@!?(\d+)>|(?<![\w@])@(?!everyone\b|here\b)(\w(?:[\w.#]*\w)?)")


def first_mention(text: str) -> str | None:
    """Return the id in a text's first `<@id>`, or the name in its first `@name`."""
    found = _MENTION.search(text) if "@" in text else None
    return found and (found[1] or found[2])


@dataclass(frozen=True, slots=True)
class Message:
    """What someone wrote. An edit is the same id again, with the new text and time."""

    id: str
    server: str
    channel: str
    author: str
    time: float
    text: str
    target: str | None = None
    """The member that it replies to or mentions."""
    parent: str | None = None
    """The channel that holds it, if `channel` is a thread."""


class Mood(NamedTuple):
    """The numbers that drift follows."""

    valence: float = NEUTRAL
    arousal: float = NEUTRAL
    dominance: float = NEUTRAL
    anger: float = 0.0
    hostility: float = 0.0

    @classmethod
    def of(cls, signals: Signals) -> Self:
        """Take the numbers from a text's signals, with neutral ones for any that are null."""
        return cls(
            signals.valence or NEUTRAL,
            signals.arousal or NEUTRAL,
            signals.dominance or NEUTRAL,
            signals.anger or 0.0,
            signals.hostility or 0.0,
        )


@dataclass(frozen=True, slots=True)
class Reading:
    """A scored message, without its text: all that is stored, and all that the detector reads."""

    id: str
    server: str
    channel: str
    author: str
    time: float
    mood: Mood
    emotion: str = "neutral"
    threat: float = 0.0
    directed: float = 0.0
    playful: float = 0.0
    hate: float = 0.0
    plea: float = 0.0
    target: str | None = None
    parent: str | None = None

    @classmethod
    def of(cls, message: Message, signals: Signals) -> Self:
        """Join a message's ids to its signals."""
        return cls(
            id=message.id,
            server=message.server,
            channel=message.channel,
            author=message.author,
            time=message.time,
            mood=Mood.of(signals),
            emotion=signals.emotion or "neutral",
            threat=signals.threat or 0.0,
            directed=signals.directed or 0.0,
            playful=signals.playful or 0.0,
            hate=signals.hate or 0.0,
            plea=signals.plea or 0.0,
            target=None if message.target == message.author else message.target,
            parent=message.parent,
        )
