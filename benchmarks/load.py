"""The real `simmer run` process under a steady flow of chat, on loopback. It needs Linux."""

import asyncio
import json
import math
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count, cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from analysis.files.tables import read_rows
from analysis.store.store import Store
from tests.standin.server import StandIn

PROBE = Path(__file__).with_name("probe.py").absolute()
CHANNELS, ID_BASE, LONGEST_WAIT = 3, 10**17, 30


def ordinary_chat(data: Path) -> list[str]:
    """Return the real messages of the conversations that should raise no alert, shuffled."""
    rows = read_rows(data / "escalation" / "tune.jsonl.gz", ["messages"])
    calm = (row.values["messages"] for row in rows if row.values["expect"] != "alert")
    texts = [message["text"][:2000] for messages in calm for message in messages]
    random.Random(0).shuffle(texts)
    return texts


class Stretch(NamedTuple):
    """What the probe saw over some time, in milliseconds."""

    judged: int
    median: float
    p99: float
    stall: float


class Load:
    """Members speak in turn, so that all of them have been seen as early as can be."""

    def __init__(
        self, discord: Any, bot: Any, folder: Path, texts: list[str], members: int
    ) -> None:
        self.discord, self.bot, self.folder = discord, bot, folder
        self.servers = list(discord.servers.values())
        self._texts, self._members = cycle(texts), cycle(range(members))
        self._newcomers = count(2 * ID_BASE, 2)
        self._dice = random.Random(0)

    async def chat(self, rate: float, seconds: float, only: Any = None) -> int:
        """Send messages at random moments, to all servers or `only` one, and count them."""
        start, due, sent = time.monotonic(), 0.0, 0
        while due < seconds and time.monotonic() < start + seconds + 1:
            await asyncio.sleep(start + due - time.monotonic())
            member = next(self._members)
            server = only or self.servers[member % len(self.servers)]
            channel = server.id + 1 + self._dice.randrange(CHANNELS)
            await self.discord.say(server, ID_BASE + member, next(self._texts), channel=channel)
            due, sent = due + self._dice.expovariate(rate), sent + 1
        return sent

    async def fight(self, server: Any) -> float:
        """Start a fight between newcomers, and return the seconds until its card, if one comes."""
        first, start = next(self._newcomers), time.monotonic()
        await self.discord.fight(server, first=first)
        while not any(str(first) in card["content"] for card in self.discord.cards(server)):
            if time.monotonic() - start > LONGEST_WAIT:
                return math.inf
            await asyncio.sleep(0.01)
        return time.monotonic() - start

    async def analyze(self, server: Any) -> float:
        """Return the seconds until `/analyze` has answered with its chart."""
        text, start = "I loved it at first. Then it broke. I am furious!", time.monotonic()
        reply = await self.discord.slash(server, "analyze", author=next(self._newcomers), text=text)
        if not reply.files:
            raise RuntimeError(f"/analyze gave no chart: {reply.body['content']}")
        return time.monotonic() - start

    def since(self, start: float) -> Stretch:
        """Sum up the probe's lines from a Unix time on."""
        lines = (self.folder / "probe.jsonl").read_text().split("\n")[:-1]
        seen = [json.loads(line) for line in lines if float(line[1:].partition(",")[0]) > start]
        latencies = [latency for _, _, second in seen for latency in second]
        median, p99 = np.percentile(latencies or [np.inf], [50, 99], method="higher")
        return Stretch(len(latencies), median, p99, max((s[1] for s in seen), default=np.inf))


@asynccontextmanager
async def running(texts: list[str], servers: int, members: int) -> AsyncIterator[Load]:
    """Start the bot in servers that are already set up."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        async with StandIn() as discord:
            discord.keeps_history = False
            async with Store.open(folder / "data", folder / "settings", "benchmark") as store:
                for _ in range(servers):
                    server = discord.add_server()
                    for number in range(1, CHANNELS + 1):
                        server.add_channel(server.id + number, f"room{number}")
                    await store.servers.change(server.id, since=0, alert_channel=server.alerts)
            async with discord.bot(folder, STANDIN_PRELUDE=str(PROBE)) as bot:
                await asyncio.sleep(4)
                yield Load(discord, bot, folder, texts, members)
                if faults := [line for line in bot.log.splitlines() if " INFO " not in line]:
                    print(f"The bot's log has {len(faults)} other lines:", *faults[:10], sep="\n")
