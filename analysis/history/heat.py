"""Each channel's heat over the course of a log."""

from array import array
from dataclasses import dataclass, field

from analysis.messages import Reading

STEPS = 160
HOSTILE = 0.5
HALF_LIFE = 600
SHORTEST_PERIOD = 600


@dataclass(slots=True)
class ChannelHeat:
    """A running sum of hostility, in which a plain insult adds about 1 and a joke less."""

    peaks: "array[float]" = field(default_factory=lambda: array("f", [0] * STEPS))
    """The highest level in each step of the log's period."""
    hostile: int = 0
    _level: float = 0.0
    _time: float = 0.0

    def add(self, time: float, force: float, step: float, length: float) -> None:
        """Add a hostile message, `step` steps of `length` seconds into the period."""
        self._level = self._level * 0.5 ** ((time - self._time) / HALF_LIFE) + force
        self._time = time
        self.hostile += 1
        for index in range(int(step), STEPS):
            level = self._level * 0.5 ** (max(0, index - step) * length / HALF_LIFE)
            if level < 0.02:
                break
            self.peaks[index] = max(self.peaks[index], level)


class Heat:
    """Follows readings in order of time. It has no entry for a channel that stayed cool."""

    def __init__(self, start: float, end: float) -> None:
        self.start = start
        self.step = max(end - start, SHORTEST_PERIOD) / (STEPS - 1)
        self.channels: dict[str, ChannelHeat] = {}

    def observe(self, reading: Reading) -> None:
        """Take one reading."""
        if (hostility := max(reading.mood.hostility, reading.threat)) >= HOSTILE:
            channel = self.channels.setdefault(reading.channel, ChannelHeat())
            step = (reading.time - self.start) / self.step
            channel.add(reading.time, hostility * (1 - reading.playful), step, self.step)

    def peak(self, channel: str) -> float:
        """Return a channel's highest level."""
        return max(self.channels[channel].peaks) if channel in self.channels else 0.0
