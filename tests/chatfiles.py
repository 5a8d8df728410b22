"""Model-written chat, and writers of the formats that `simmer replay` reads."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

START = datetime(2024, 3, 25, 19, 53, tzinfo=UTC)
CHANNEL = "900000000000000001"
CALM = [
    ("ana", "good evening everyone, how was your day?"),
    ("bob", "pretty good, thanks for asking"),
    ("cat", 'the café called it "tea time", I think; see you there'),
    ("ana", "sounds lovely, I will bring\na cake along"),
]
FIGHT = [
    ("ana", "you are a worthless idiot and everyone hates you"),
    ("bob", "shut the fuck up, you pathetic moron"),
    ("ana", "fuck you, you stupid piece of shit"),
    ("bob", "you are a disgusting loser, get lost"),
    ("ana", "go to hell, you brainless asshole"),
    ("bob", "you are the dumbest bastard I have ever met"),
]


class Said(NamedTuple):
    id: int
    author: str
    time: datetime
    text: str


def chat(lines, seconds=30, start=START):
    return [
        Said(n + 1, author, start + timedelta(seconds=n * seconds), text)
        for n, (author, text) in enumerate(lines)
    ]


def native(said, channel="general"):
    records = ({**m._asdict(), "channel": channel, "time": m.time.isoformat()} for m in said)
    return "".join(json.dumps(record) + "\n" for record in records)


def csv_export(said, dates="%Y-%m-%dT%H:%M:%S.%f0%z", delimiter=","):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter)
    writer.writerow(["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"])
    writer.writerows(["1E+17", m.author, m.time.strftime(dates), m.text, "", ""] for m in said)
    return file.getvalue()


def user(name, **more):
    number = str(int.from_bytes(name.encode()))
    return {"id": number, "name": name, "discriminator": "0000", "nickname": name.title()} | more


def exported(message, **more):
    return {
        "id": str(message.id),
        "type": "Default",
        "timestamp": message.time.isoformat(),
        "content": message.text,
        "author": user(message.author, isBot=False),
    } | more


def json_export(said, **channel):
    export = {
        "guild": {"id": "7", "name": "A server"},
        "channel": {"id": CHANNEL, "type": "GuildTextChat", "name": "general"} | channel,
        "messages": [exported(m) if isinstance(m, Said) else m for m in said],
    }
    return json.dumps(export, indent=2)
