"""Times `/mood` and `/pulse` on a large encrypted database: the query, the report and the chart.

    python -m benchmarks.queries --total 10000000 --asked 500000

The rows are random, and are written through the bot's own batches, servers interleaved.
Discord's round trips are not included.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from analysis.charts.mood import mood_chart
from analysis.charts.pulse import pulse_chart
from analysis.drift import WindowSize
from analysis.messages import Mood, Reading
from analysis.reports.stored import stored_mood, stored_pulse
from analysis.store.readings import DAY, first_id
from analysis.store.store import Batch, Store
from models.signals import FAMILIES

NOW, SPAN = 1_800_000_000, 30 * DAY
ID_BASE = 10**18
SERVERS, MEMBERS, CHANNELS = 1000, 2000, 60
BATCH, REPEATS = 20_000, 5


def random_readings(
    total: int, asked: int, now: float = NOW, span: float = SPAN
) -> Iterator[Reading]:
    """Spread messages evenly over a span of time. A few members write most, as in real chat."""
    rng, emotions = random.Random(0), list(FAMILIES)
    weights = list(accumulate(1 / rank for rank in range(1, MEMBERS + 1)))
    for number in range(total):
        is_asked = (number + 1) * asked // total > number * asked // total
        server = ID_BASE + (0 if is_asked else rng.randrange(1, SERVERS))
        (author,) = rng.choices(range(MEMBERS), cum_weights=weights)
        sent = now - span + span * number / total
        valence, arousal, dominance = (rng.gauss(5.5, 0.7) for _ in range(3))
        yield Reading(
            str(first_id(sent) + number % 4096),
            str(server),
            str(ID_BASE + rng.randrange(CHANNELS if is_asked else 5)),
            str(ID_BASE + author),
            sent,
            Mood(valence, arousal, dominance, rng.random() ** 8, rng.random() ** 20),
            rng.choice(emotions),
            *(rng.random() ** 8 for _ in range(5)),  # type: ignore[arg-type]
        )


async def _fill(store: Store, total: int, asked: int) -> None:
    readings = random_readings(total, asked)
    for _ in track(range(0, total, BATCH), "Writing", console=Console(stderr=True), transient=True):
        batch = list(islice(readings, BATCH))
        await store.save(Batch(NOW, batch, [(None, reading) for reading in batch]))


async def _time(name: str, work: Callable[[], Awaitable[None]]) -> None:
    walls, cpus = [], []
    for _ in range(REPEATS):
        wall, cpu = time.perf_counter(), time.process_time()
        await work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"{name:<46}{median(walls):>9.2f}{max(walls):>9.2f}{median(cpus):>9.2f}")


async def _measure(store: Store) -> None:
    homes = {channel: channel for channel in range(ID_BASE, ID_BASE + CHANNELS)}

    async def mood(member: int, days: int) -> None:
        span = (NOW - days * DAY, NOW)
        mood_chart(await stored_mood(store, ID_BASE, member, homes, span, WindowSize()))

    async def pulse(days: int) -> None:
        report = await stored_pulse(store, ID_BASE, homes, (NOW - days * DAY, NOW))
        pulse_chart(report, dict.fromkeys(homes, "general"))

    print(f"{'seconds':<46}{'median':>9}{'worst':>9}{'CPU':>9}")
    for days in (7, 30):
        for member in (ID_BASE, ID_BASE + 50):
            stored = await store.readings.count(ID_BASE, member)
            await _time(f"/mood, {days} days, of {stored:,} stored", partial(mood, member, days))
        await _time(f"/pulse, {days} days, {CHANNELS} channels", partial(pulse, days))


async def _run(folder: Path, total: int, asked: int) -> None:
    async with Store.open(folder, folder, "benchmark") as store:
        if not await store.readings.count(ID_BASE, ID_BASE):
            await _fill(store, total, asked)
    # Opened afresh, so that SQLite's cache starts empty.
    async with Store.open(folder, folder, "benchmark") as store:
        await _measure(store)
        ((stored,),) = await store.database.query("SELECT total(messages) FROM hours")
        size = store.database.path.stat().st_size
        print(f"{stored:,.0f} messages, {size / stored:.0f} bytes each")


def main(
    total: Annotated[int, typer.Option(help="Stored messages in all servers.")] = 10_000_000,
    asked: Annotated[int, typer.Option(help="Those in the server asked about.")] = 500_000,
    folder: Annotated[Path | None, typer.Option(help="Keep the database here, to reuse.")] = None,
) -> None:
    """Time /mood and /pulse on a large database."""
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(_run(folder or Path(scratch), total, asked))


if __name__ == "__main__":
    typer.run(main)
