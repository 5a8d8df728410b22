"""Work by the clock. A job that is slow or fails holds up no other."""

import logging
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import TYPE_CHECKING, Any

from discord.ext import tasks

from analysis.live.faults import log_fault
from analysis.store import erasure
from bot.discord.alerts.slow_mode import end_due

if TYPE_CHECKING:
    from bot.discord.client import Simmer

log = logging.getLogger(__name__)

TICK_SECONDS, SLOW_MODE_SECONDS, SCRUB_SECONDS, EXPIRY_SECONDS = 2, 10, 30, 900


async def _tick(bot: "Simmer") -> None:
    bot.outbox.tick()
    await bot.pipeline.advance()


async def _expire(bot: "Simmer") -> None:
    for server, settings in list(bot.store.servers.known.items()):
        await erasure.expire(
            bot.store.database, server, bot.now(), bot.retention, history=settings.history
        )
    await _scrub(bot)


async def _scrub(bot: "Simmer") -> None:
    if bot.store.database.needs_scrub and not bot.pipeline.problem:
        await bot.store.database.scrub()


def start_upkeep(bot: "Simmer") -> list[tasks.Loop[Any]]:
    """Start the jobs, and return them to be cancelled."""
    loops = []
    for doing, job, seconds in (
        ("to update incidents", _tick, TICK_SECONDS),
        ("to end slow modes", end_due, SLOW_MODE_SECONDS),
        ("to expire old data", _expire, EXPIRY_SECONDS),
        ("to empty the write-ahead log", _scrub, SCRUB_SECONDS),
    ):
        loops.append(tasks.loop(seconds=seconds)(_guarded(doing, partial(job, bot))))
        loops[-1].start()
    return loops


def _guarded(
    doing: str, job: Callable[[], Awaitable[None]]
) -> Callable[[], Coroutine[Any, Any, None]]:
    async def run() -> None:
        try:
            await job()
        except Exception as error:  # noqa: BLE001 (the job runs again)
            log_fault(log, doing, error)

    return run
