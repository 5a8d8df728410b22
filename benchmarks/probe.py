"""Runs inside the bot under test, and writes a line a second: its latencies and worst stall."""

import asyncio
import json
import time
from pathlib import Path

from analysis.store.readings import first_id
from analysis.store.store import Batch, Store
from bot.discord.client import Simmer

BEAT = 0.005

_latencies: list[int] = []
_tasks: list[asyncio.Task[None]] = []
_save, _setup_hook = Store.save, Simmer.setup_hook


async def _timed_save(store: Store, batch: Batch) -> None:
    await _save(store, batch)
    now = first_id(time.time()) >> 22
    _latencies.extend(now - (place.last_message >> 22) for place in batch.places)


async def _watch() -> None:
    with Path("probe.jsonl").open("a", buffering=1) as file:  # noqa: ASYNC230 (a line a second)
        while True:
            stall, end = 0.0, time.monotonic() + 1
            while (before := time.monotonic()) < end:
                await asyncio.sleep(BEAT)
                stall = max(stall, time.monotonic() - before - BEAT)
            print(json.dumps([time.time(), stall * 1000, _latencies]), file=file)
            _latencies.clear()


async def _watched_setup(bot: Simmer) -> None:
    await _setup_hook(bot)
    _tasks.append(asyncio.create_task(_watch()))


Store.save = _timed_save  # type: ignore[assignment, method-assign]
Simmer.setup_hook = _watched_setup  # type: ignore[assignment, method-assign]
