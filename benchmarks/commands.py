"""Times every command and slash command on a small input, and on one ten times larger.

    python -m benchmarks.commands

All run as real processes against the loopback stand-in. `train`, `compare` and `web` need extras,
and are left out. It needs Linux.
"""

import asyncio
import json
import resource
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typer

from analysis.detection.detector import Detector
from analysis.replay import incidents_in
from analysis.store.readings import DAY, Place
from analysis.store.store import Batch, Store
from benchmarks.common import DATA, Data
from benchmarks.load import ordinary_chat
from benchmarks.queries import CHANNELS, ID_BASE, random_readings
from models.scorer import FastScorer
from tests.standin import world
from tests.standin.server import StandIn

STORED, LINES, SCANNED, CHARACTERS = 20_000, 200, 100, 400

Times = dict[str, tuple[float, float]]
"""The seconds of wall clock and of CPU that each command took."""


async def _fill(folder: Path, server: Any, total: int) -> None:
    """Store a week of one server, whose busiest member is its owner."""
    now, busiest = time.time(), {str(ID_BASE): str(world.OWNER)}
    readings = [
        replace(r, server=str(server.id), author=busiest.get(r.author, r.author))
        for r in random_readings(total, total, now, 7 * DAY)
    ]
    batch = Batch(now, readings, [(None, reading) for reading in readings])
    batch.incidents = [replace(i, state="closed") for i in incidents_in(readings, Detector())]
    for channel in range(ID_BASE, ID_BASE + CHANNELS):
        server.add_channel(channel, f"room{channel - ID_BASE}")
        batch.places.append(Place(server.id, channel, None, False, 0, now))
    async with Store.open(folder / "data", folder / "settings", FastScorer().name) as store:
        await store.save(batch)
        await store.database.run("UPDATE cases SET shown = version")
        await store.servers.change(server.id, since=now, alert_channel=server.alerts)


async def _timed(
    cpu: Callable[[], float], work: Callable[[], Awaitable[Any]]
) -> tuple[float, float]:
    start, used = time.perf_counter(), cpu()
    await work()
    return time.perf_counter() - start, cpu() - used


async def _in_discord(discord: Any, server: Any, folder: Path, text: str, scale: int) -> Times:
    async def slash(command: str, **options: object) -> Any:
        reply = await discord.slash(server, command, **options)
        if not reply.body.get("embeds") and "ignore" not in command:
            raise RuntimeError(f"/{command} was refused: {reply.body['content']}")
        return reply

    async def press(reply: Any, label: str) -> Any:
        message = world.message(1, server.general, world.BOT, components=reply.body["components"])
        return await discord.click(server, message, label)

    async with discord.bot(folder) as bot:
        await slash("analyze", text="This loads the fonts.")
        await asyncio.sleep(3)
        privacy = await slash("privacy")
        confirming = await press(privacy, "Erase")
        works: dict[str, Callable[[], Awaitable[Any]]] = {
            "/analyze": partial(slash, "analyze", text=text),
            "/scan": partial(slash, "scan", messages=SCANNED * scale),
            "/simmer setup": partial(slash, "simmer setup", channel=server.alerts),
            **{
                f"/{name}": partial(slash, name, channel=ID_BASE)
                for name in ("simmer ignore", "simmer unignore")
            },
            **{
                f"/{name}": partial(slash, name)
                for name in (
                    *("simmer status", "simmer settings", "simmer sensitivity"),
                    *("mood", "pulse", "incidents", "privacy"),
                )
            },
            "/privacy, Export": partial(press, privacy, "Export"),
            "/privacy, Erase": partial(press, confirming, "Erase my history"),
        }
        return {name: await _timed(lambda: bot.cpu_seconds, work) for name, work in works.items()}


async def _in_terminal(discord: Any, folder: Path, text: str) -> Times:
    async def simmer(*arguments: str) -> None:
        if await (done := await discord.finished(folder, *arguments)).ended():
            raise RuntimeError(done.log)

    async def start() -> None:
        async with discord.bot(folder):
            pass

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    commands = [["--help"], ["demo"], ["analyze", text], ["doctor"], ["backup"]]
    commands += [["score", "log.jsonl"], ["replay", "log.jsonl"]]
    times = {f"simmer {c[0]}": await _timed(cpu, partial(simmer, *c)) for c in commands}
    return times | {"simmer run, until connected": await _timed(cpu, start)}


async def _measure(folder: Path, texts: list[str], scale: int) -> Times:
    text = ". ".join(texts[:2000])[: CHARACTERS * scale]
    lines = [
        {"id": str(n), "channel": "a", "author": str(n % 40), "time": 1.7e9 + 20 * n, "text": said}
        for n, said in enumerate(islice(cycle(texts), LINES * scale))
    ]
    (folder / "log.jsonl").write_text("\n".join(map(json.dumps, lines)))
    async with StandIn() as discord:
        server = discord.add_server()
        for number, said in enumerate(texts[: SCANNED * scale]):
            await discord.say(server, 10 + number % 40, said)
        await _fill(folder, server, STORED * scale)
        times = await _in_terminal(discord, folder, text)
        return times | await _in_discord(discord, server, folder, text, scale)


def main(data: Data = DATA) -> None:
    """Time every command on a small and a ten times larger input."""
    texts, columns = ordinary_chat(data), []
    for scale in (1, 10):
        with TemporaryDirectory() as scratch:
            columns.append(asyncio.run(_measure(Path(scratch), texts, scale)))
    print(
        f"Small is {STORED:,} stored messages, a log of {LINES}, a scan of {SCANNED} and a text of "
        f"{CHARACTERS} characters.\n{'seconds':<30}{'small':>9}{'CPU':>9}{'large':>9}{'CPU':>9}"
    )
    for name in columns[0]:
        print(f"{name:<30}", *(f"{s:>9.2f}" for times in columns for s in times[name]), sep="")


if __name__ == "__main__":
    typer.run(main)
