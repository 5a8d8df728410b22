"""The alert benchmark's conversations, with two more slices that give a member a history."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from analysis.messages import Message, first_mention
from models.training.datasets import Record, records

STAGED = 100
HISTORY = 50
EPISODE = 6
CHANNELS = 3
_GRUMPY = {"anger", "annoyance", "disappointment"}
_NAMES_A_PERSON = re.compile(
    r"\b(you\w*|u|ur|y'?all|he|she|him|his|her|they\w*|them|their|name|people|guys?|man|men|op)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Conversation:
    """A conversation on a server of its own."""

    slice: str
    messages: list[Message]
    hostile: set[str]
    """The ids of the messages that the source labels hostile."""


def _conversation(name: str, server: str, rows: list[Record]) -> Conversation:
    messages = [
        Message(
            str(n), server, row.get("channel", "0"), row["author"], row["time"], row["text"],
            first_mention(row["text"]),
        )
        for n, row in enumerate(rows)
    ]  # fmt: skip
    return Conversation(name, messages, {str(n) for n, row in enumerate(rows) if row["hostile"]})


def _episode(
    ordinary: list[str], lines: list[str], hostile: bool, rng: random.Random
) -> list[Record]:
    """Stage a member's fifty ordinary messages, then six lines spread over three busy channels."""
    rows: list[Record] = []
    time = 0.0
    for n, text in enumerate(rng.sample(ordinary, HISTORY) + rng.sample(lines, EPISODE)):
        channel, in_episode = str(n % CHANNELS), n >= HISTORY
        for other in rng.sample(ordinary, 3 if in_episode else 0):
            time += rng.uniform(20, 60)
            author = f"other{rng.randrange(12)}"
            rows.append(
                {
                    "channel": channel,
                    "author": author,
                    "time": time,
                    "text": other,
                    "hostile": False,
                }
            )
        time += rng.uniform(20, 60) if in_episode else rng.uniform(60, 600)
        rows.append(
            {
                "channel": channel,
                "author": "member",
                "time": time,
                "text": text,
                "hostile": hostile and in_episode,
            }
        )
    return rows


def conversations(data: Path, split: str) -> list[Conversation]:
    """Return a split's conversations, then the staged `spiral` and `bad_day` slices."""
    shared = records(data, f"escalation/{split}")
    found = [_conversation(talk["slice"], talk["id"], talk["messages"]) for talk in shared]

    def texts(name: str, hostile: bool) -> list[str]:
        rows = (row for talk in shared if talk["slice"] == name for row in talk["messages"])
        return sorted({row["text"] for row in rows if bool(row["hostile"]) == hostile})

    comments = records(data, f"trainable/goemotions/{'dev' if split == 'tune' else 'test'}")
    grumpy = [
        row["text"]
        for row in comments
        if set(row["emotions"]) <= _GRUMPY and not _NAMES_A_PERSON.search(row["text"])
    ]
    rng, ordinary = random.Random(split), texts("ordinary", False)
    for name, lines in ("spiral", texts("clean_insults", True)), ("bad_day", grumpy):
        found += [
            _conversation(name, f"{name}{n}", _episode(ordinary, lines, name == "spiral", rng))
            for n in range(STAGED)
        ]
    return found
