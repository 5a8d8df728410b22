"""A review summed up: how the sensitivities compare, and where it was hot."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from analysis.charts.canvas import Chart
from analysis.charts.history import HeatRow, heat_chart
from analysis.detection.incidents import Incident
from analysis.detection.tuning import Sensitivity
from analysis.history.cases import Case
from analysis.history.review import Review

WEEK = 7 * 86_400
ROWS_A_CHART = 16


@dataclass(frozen=True, slots=True)
class Level:
    """What one sensitivity raised."""

    name: Sensitivity
    total: int
    kinds: Counter[str]
    weekly: float | None
    """None if the log is shorter than a week."""


@dataclass(frozen=True, slots=True)
class ChannelRow:
    """A channel in figures."""

    id: str
    label: str
    messages: int
    hostile: int
    peak: float
    incidents: list[Incident]


class Overview:
    """A review of every sensitivity, seen from a chosen one."""

    def __init__(self, review: Review, chosen: Sensitivity) -> None:
        self.review, self.chosen = review, chosen
        self._cases = {
            level: [Case(review.log, incident) for incident in incidents]
            for level, incidents in review.incidents.items()
        }
        self._keys = {
            level: {key for case in cases for key in case.keys}
            for level, cases in self._cases.items()
        }

    @property
    def cases(self) -> list[Case]:
        """Return the incidents of the chosen sensitivity."""
        return self._cases[self.chosen]

    @property
    def others(self) -> list[Case]:
        """Return the arguments that only another sensitivity raises, each once."""
        seen, found = set(self._keys[self.chosen]), []
        for level, cases in reversed(self._cases.items()):
            found += [case for case in cases if seen.isdisjoint(case.keys)]
            seen |= self._keys[level]
        return sorted(found, key=lambda case: case.incident.opened_at)

    def raised_at(self, case: Case) -> list[Sensitivity]:
        """Return the sensitivities with an incident that shares a message with this one."""
        return [level for level, keys in self._keys.items() if not keys.isdisjoint(case.keys)]

    @property
    def levels(self) -> list[Level]:
        """Compare the sensitivities."""
        start, end = self.review.log.period
        weeks = (end - start) / WEEK
        return [
            Level(
                level,
                len(incidents),
                Counter(incident.kind for incident in incidents),
                len(incidents) / weeks if weeks >= 1 else None,
            )
            for level, incidents in self.review.incidents.items()
        ]

    @property
    def channels(self) -> list[ChannelRow]:
        """List the channels, hottest first."""
        log, heat = self.review.log, self.review.heat
        opened = defaultdict(list)
        for case in self.cases:
            opened[case.incident.channel].append(case.incident)
        rows = (
            ChannelRow(
                key,
                channel.label,
                log.counts[key],
                heat.channels[key].hostile if key in heat.channels else 0,
                heat.peak(key),
                opened[key],
            )
            for key, channel in log.channels.items()
        )
        return sorted(rows, key=lambda row: (-row.peak, -row.messages))

    def heat_charts(self) -> Iterator[Chart]:
        """Draw every channel's heat, some to a chart, all on one scale."""
        heat, channels = self.review.heat, self.channels
        rows = [
            HeatRow(
                row.label,
                heat.channels[row.id].peaks if row.hostile else (),
                [incident.opened_at for incident in row.incidents],
            )
            for row in channels
        ]
        for start in range(0, len(rows), ROWS_A_CHART):
            yield heat_chart(rows[start : start + ROWS_A_CHART], heat, channels[0].peak)
