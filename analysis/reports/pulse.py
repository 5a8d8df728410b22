"""Where and when a server's chat is hostile. It is built from totals that name nobody."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import sqrt

from analysis.drift import Trend

FEWEST_MESSAGES = 10
RECENT_SHARE = 0.25
"""The last part of a period, which is compared with the rest."""
CLEAR_CHANGE, LEAST_CHANGE = 2.0, 0.02
"""A trend needs this many standard errors, and this much change in the share."""


@dataclass(frozen=True, slots=True)
class Count:
    """Some messages, and how many of them were hostile."""

    messages: int = 0
    hostile: int = 0

    def __add__(self, other: "Count") -> "Count":
        return Count(self.messages + other.messages, self.hostile + other.hostile)

    @property
    def share(self) -> float:
        """Return the hostile share."""
        return min(1.0, self.hostile / max(1, self.messages))

    @property
    def rank(self) -> float:
        """Return the share, discounted so that one rude word in an empty channel leads nothing."""
        return self.hostile / (self.messages + 2 * FEWEST_MESSAGES)


@dataclass(frozen=True, slots=True)
class Change:
    """A period's earlier and recent parts."""

    earlier: Count = Count()
    recent: Count = Count()

    @property
    def whole(self) -> Count:
        """Return both parts together."""
        return self.earlier + self.recent

    @property
    def trend(self) -> Trend:
        """Call a change only if chance is an unlikely cause."""
        if not self.earlier.messages or not self.recent.messages:
            return "steady"
        share, rise = self.whole.share, self.recent.share - self.earlier.share
        error = sqrt(share * (1 - share) * (1 / self.earlier.messages + 1 / self.recent.messages))
        if abs(rise) < max(LEAST_CHANGE, CLEAR_CHANGE * error):
            return "steady"
        return "escalating" if rise > 0 else "easing"


@dataclass(frozen=True, slots=True)
class Pulse:
    """A server's or a channel's period."""

    overall: Change
    channels: dict[int, Change]
    """Those that are escalating first, and then the most hostile."""
    hours: dict[int, Count]
    """By hours since 1970."""

    @property
    def by_hour_of_day(self) -> list[Count]:
        """Return the totals for each hour of the day, in UTC."""
        day = [Count()] * 24
        for hour, count in self.hours.items():
            day[hour % 24] += count
        return day

    @property
    def hottest_hour(self) -> int | None:
        """Return the hour of the day with the most hostile messages, if there were any."""
        day = [count.hostile for count in self.by_hour_of_day]
        return day.index(max(day)) if any(day) else None

    @property
    def sentence(self) -> str:
        """Sum the period up in plain words."""
        whole = self.overall.whole
        return (
            f"{whole.hostile:,} of {whole.messages:,} messages ({whole.share:.1%}) read as "
            f"hostile, and the trend is {self.overall.trend}."
        )


def pulse_report(
    hours: Iterable[tuple[int, int, int]],
    channels: Iterable[tuple[int, bool, int, int]],
    parents: Mapping[int, int],
) -> Pulse | None:
    """Build a report from the store's totals, with threads under `parents`; None if too few."""
    parts: defaultdict[int, list[Count]] = defaultdict(lambda: [Count(), Count()])
    overall = [Count(), Count()]
    for channel, is_recent, messages, hostile in channels:
        for part in (parts[parents.get(channel, channel)], overall):
            part[is_recent] += Count(messages, hostile)
    if Change(*overall).whole.messages < FEWEST_MESSAGES:
        return None
    ranked = sorted(
        ((channel, Change(*part)) for channel, part in parts.items()),
        key=lambda item: (item[1].trend == "escalating", item[1].whole.rank),
        reverse=True,
    )
    by_hour = {hour: Count(messages, hostile) for hour, messages, hostile in hours}
    return Pulse(Change(*overall), dict(ranked), by_hour)
