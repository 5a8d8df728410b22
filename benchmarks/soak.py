"""Measures the real `simmer run` process against the loopback stand-in, which shares its cores.

    python -m benchmarks.soak hold --minutes 30 --rate 200
    python -m benchmarks.soak limit
    python -m benchmarks.soak raid

Latency runs from when the stand-in makes a message until its scores and incident are committed.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from itertools import cycle
from statistics import median
from typing import Annotated, Any

import typer

from benchmarks.common import DATA, Data
from benchmarks.load import Load, ordinary_chat, running
from tests.standin.process import counted, value

MOST_P99, MOST_STALL, MOST_MEGABYTES = 250, 100, 300
ROWS, EVENT_SECONDS, PAGE_BYTES = 10, 10, 4096
FIRST_RATE, PRECISION, MOST_RATE = 200, 1.08, 20_000

Servers = Annotated[int, typer.Option(min=2, max=10_000)]
Members = Annotated[int, typer.Option(min=1, help="In all servers together.")]
Rate = Annotated[int, typer.Option(min=1, max=MOST_RATE, help="Messages a second.")]

app = typer.Typer(add_completion=False, help=__doc__)


async def _now_and_then(
    load: Load, event: Callable[[Any], Awaitable[float]], every: float, seconds: float
) -> list[float]:
    """Time an event again and again, in each server but the first."""
    times, servers, end = [], cycle(load.servers[1:]), time.monotonic() + seconds - every / 2
    while time.monotonic() < end:
        await asyncio.sleep(every / 2)
        times.append(await event(next(servers)))
        await asyncio.sleep(max(0, every / 2 - times[-1]))
    return times


def _print_waits(cards: list[float], answers: list[float]) -> None:
    for name, times in (("fight to card", cards), ("/analyze", answers)):
        if times:
            print(f"{name}: median {median(times):.2f} s, worst {max(times):.2f} s of {len(times)}")


def _verdict(name: str, figure: float, limit: float, unit: str) -> bool:
    print(f"{name}: {figure:.0f} {unit} ({'within' if figure < limit else 'OVER'} {limit})")
    return figure < limit


async def _print_rows(load: Load, seconds: float) -> None:
    print(f"{'minute':>7}{'judged':>9}{'p50 ms':>9}{'p99 ms':>9}{'stall ms':>9}{'MB':>7}{'CPU':>7}")
    for row in range(1, ROWS + 1):
        start, cpu = time.time(), load.bot.cpu_seconds
        await asyncio.sleep(seconds / ROWS)
        figures = "".join(f"{figure:>9,.0f}" for figure in load.since(start))
        share = (load.bot.cpu_seconds - cpu) / (time.time() - start)
        minute = row * seconds / ROWS / 60
        print(f"{minute:>7.1f}{figures}{load.bot.megabytes[0]:>7.0f}{share:>7.0%}", flush=True)
        load.discord.requests.clear()


async def _hold(texts: list[str], servers: int, members: int, rate: int, seconds: float) -> bool:
    async with running(texts, servers, members) as load:
        start, empty = time.time(), int(value(load.folder, "PRAGMA page_count"))
        sent, cards, answers, _ = await asyncio.gather(
            load.chat(rate, seconds),
            _now_and_then(load, load.fight, EVENT_SECONDS, seconds),
            _now_and_then(load, load.analyze, EVENT_SECONDS * 1.3, seconds),
            _print_rows(load, seconds),
        )
        await asyncio.sleep(3)
        whole, read = load.since(start), counted(load.folder)
        shed = value(load.folder, "SELECT total(shed) FROM days")
        incidents = value(load.folder, "SELECT count(*) FROM cases")
        print(f"{sent:,} sent besides the fights, {read:,.0f} read, {shed:,.0f} shed")
        print(f"{min(sent, members):,} members in {servers:,} servers, {incidents:,} incidents")
        _print_waits(cards, answers)
        pages = int(value(load.folder, "PRAGMA page_count")) - empty
        print(f"stored: {pages * PAGE_BYTES / read:.0f} bytes a message, with indexes and totals")
        return all(
            [
                _verdict("99th percentile of latency", whole.p99, MOST_P99, "ms"),
                _verdict("longest stall of the event loop", whole.stall, MOST_STALL, "ms"),
                _verdict("peak memory", load.bot.megabytes[1], MOST_MEGABYTES, "MB"),
            ]
        )


@app.command()
def hold(
    minutes: Annotated[float, typer.Option(min=0.25, max=24 * 60)] = 30,
    rate: Rate = 200,
    servers: Servers = 1000,
    members: Members = 100_000,
    data: Data = DATA,
) -> None:
    """Hold one rate, with a fight and an /analyze every few seconds. A missed target exits 1."""
    if not asyncio.run(_hold(ordinary_chat(data), servers, members, rate, minutes * 60)):
        raise typer.Exit(1)


async def _limit(texts: list[str], servers: int, members: int, seconds: float) -> None:
    held, failed, rate = 0.0, 0.0, float(FIRST_RATE)
    async with running(texts, servers, members) as load:
        while FIRST_RATE / 8 < rate < MOST_RATE and not (held and 0 < failed < held * PRECISION):
            start = time.time()
            sent = await load.chat(rate, seconds)
            before = -1
            while before != (before := counted(load.folder)):  # noqa: ASYNC110
                await asyncio.sleep(1.5)
            seen = load.since(start)
            holds = seen.p99 < MOST_P99 and seen.judged >= sent > 0.95 * rate * seconds
            verdict = "held" if holds else "not held"
            print(f"{rate:6.0f} a second: p99 {seen.p99:,.0f} ms, {verdict}", flush=True)
            held, failed = (rate, failed) if holds else (held, rate)
            rate = (held + failed) / 2 if failed else rate * 2
    print(f"The highest rate held, with p99 under {MOST_P99} ms and none shed: {held:.0f} a second")


@app.command()
def limit(
    seconds: Annotated[float, typer.Option(min=5, max=600, help="For each rate tried.")] = 20,
    servers: Servers = 1000,
    members: Members = 100_000,
    data: Data = DATA,
) -> None:
    """Find the highest rate at which latency stays within its target."""
    asyncio.run(_limit(ordinary_chat(data), servers, members, seconds))


async def _raid(texts: list[str], rate: int, seconds: float) -> None:
    async with running(texts, servers=20, members=5000) as load:
        start = time.time()
        sent, cards, answers = await asyncio.gather(
            load.chat(rate, seconds, only=load.servers[0]),
            _now_and_then(load, load.fight, 3, seconds),
            _now_and_then(load, load.analyze, 4, seconds),
        )
        status = await load.discord.status_with(load.servers[0], "\n0 messages and")
        print(
            f"{sent / seconds:,.0f} messages a second in one server, {sent:,} in all. Its status:"
        )
        print(*(f"  {line}" for line in status.splitlines()[-3:]), "In other servers:", sep="\n")
        _print_waits(cards, answers)
        print(f"longest stall of the event loop: {load.since(start).stall:.0f} ms")
        print(f"peak memory: {load.bot.megabytes[1]:.0f} MB")


@app.command()
def raid(
    rate: Rate = 6000,
    seconds: Annotated[float, typer.Option(min=5, max=600)] = 30,
    data: Data = DATA,
) -> None:
    """Flood one server, and time the alerts and commands of others."""
    asyncio.run(_raid(ordinary_chat(data), rate, seconds))


if __name__ == "__main__":
    app()
