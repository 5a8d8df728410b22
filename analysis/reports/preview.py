"""How many alerts each sensitivity would have raised on stored scores."""

import asyncio
from collections.abc import AsyncIterable

from analysis.detection.detector import Detector
from analysis.detection.tuning import Sensitivity
from analysis.drift import WindowSize
from analysis.messages import Reading
from analysis.replay import Replay


async def preview(
    pages: AsyncIterable[list[Reading]], window: WindowSize, channel: str | None = None
) -> tuple[int, dict[Sensitivity, int]]:
    """Return the number of messages, and of alerts by level, for a server or one channel."""
    replays = {level: Replay(Detector(level, window)) for level in Sensitivity}

    def feed(readings: list[Reading]) -> None:
        for replay in replays.values():
            for reading in readings:
                replay.observe(reading)

    count = 0
    async for page in pages:
        readings = [r for r in page if channel is None or channel in (r.channel, r.parent)]
        count += len(readings)
        await asyncio.to_thread(feed, readings)
    return count, {level: len(replay.incidents) for level, replay in replays.items()}
