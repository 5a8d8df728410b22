"""Mood reports and pulses from the store, using only the channels that they are given."""

import asyncio
from collections.abc import Collection, Mapping

from analysis.detection.blows import is_blow
from analysis.detection.tracks import BORROWED, MEMORY
from analysis.drift import WindowSize, average
from analysis.reports.mood import MoodReport, mood_report, too_little
from analysis.reports.pulse import FEWEST_MESSAGES, RECENT_SHARE, Pulse, pulse_report
from analysis.store.store import Store
from models.errors import SimmerError

MOST_MESSAGES = 10_000


async def stored_mood(
    store: Store,
    server: int,
    member: int,
    channels: Collection[int],
    span: tuple[float, float],
    window: WindowSize,
) -> MoodReport:
    """Report on a member's period, against what they wrote before it outside incidents.

    The detector's own baseline is not used, since it draws on channels that the reader may not see.
    """
    start, end = span
    stored = store.readings.of_member
    readings = await stored(server, member, channels, (start, end + 60), MOST_MESSAGES)
    if len(readings) == MOST_MESSAGES:
        start = readings[0].time
    earlier = await stored(server, member, channels, (0, start), MEMORY)
    disputed = await store.cases.evidence_by(server, member) if any(map(is_blow, earlier)) else ()
    usual = [reading.mood for reading in earlier if reading.id not in disputed]
    baseline = average(usual) if len(usual) >= BORROWED else None
    if report := await asyncio.to_thread(mood_report, readings, baseline, window):
        return report
    raise SimmerError(too_little(len(readings)))


async def stored_pulse(
    store: Store, server: int, homes: Mapping[int, int], span: tuple[float, float]
) -> Pulse:
    """Report on the channels in `homes`, each counted under the channel that it maps to."""
    start, end = span
    totals = await store.readings.totals(server, homes, start, end - RECENT_SHARE * (end - start))
    if pulse := await asyncio.to_thread(pulse_report, *totals, homes):
        return pulse
    raise SimmerError(
        f"There is too little to tell: a pulse needs {FEWEST_MESSAGES} scored messages in "
        "channels that you can see. Try a longer period, or `/scan`."
    )
