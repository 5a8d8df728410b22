"""The periods that reports cover."""

from discord.app_commands import Choice

from analysis.store.readings import DAY, HOUR
from bot.discord.asking import Ask
from bot.discord.text import duration

PERIODS = [
    Choice(name=name, value=seconds)
    for name, seconds in (
        ("hour", HOUR),
        ("day", DAY),
        ("week", 7 * DAY),
        ("month", 30 * DAY),
    )
]
WEEK = 7 * DAY


def within_retention(ask: Ask, period: int) -> tuple[int, str]:
    """Cut a period to what is kept, and name it."""
    period = min(period, ask.bot.retention)
    return period, f"last {duration(period).removeprefix('1 ')}"
