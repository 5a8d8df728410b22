"""The window and baseline of a member, a channel or a server."""

from array import array
from dataclasses import dataclass
from typing import Literal, NamedTuple

from analysis.drift import WindowSize
from analysis.messages import Mood

ORDINARY = Mood(valence=5.5, arousal=5.5, dominance=5.55, anger=0.07, hostility=0.04)
"""What a server is taken to be like until it has a baseline of its own."""
BORROWED = 15
"""A baseline is pulled toward the wider one with the weight of this many messages."""
MEMORY = 300

_ENTRY = 1 + len(Mood._fields)


class TrackKey(NamedTuple):
    """Whose track it is. A server's own has the server's id."""

    server: str
    scope: Literal["member", "channel", "server"]
    id: str


@dataclass(frozen=True, slots=True)
class Baseline:
    """A slow average of `count` messages outside incidents."""

    mood: Mood = ORDINARY
    count: int = 0

    def pulled_toward(self, wider: Mood) -> Mood:
        """Return the baseline to judge by, which leans on a wider one while it is young."""
        own = self.count / (self.count + BORROWED)
        return Mood(*[b + own * (a - b) for a, b in zip(self.mood, wider, strict=True)])


class Track:
    """A message joins the baseline only as it leaves the window, so an episode cannot hide itself.

    All is kept in one flat array, since there is a track for every active member: first the
    baseline's count and mood, then each message's time and mood.
    """

    __slots__ = ("_values", "frozen_until", "said")

    def __init__(self) -> None:
        self._values = array("d", (0, *ORDINARY))
        self.frozen_until = float("-inf")
        """Messages up to this time belong to an incident, and stay out of the baseline."""
        self.said = 0
        """Counts calm messages, as a measure of how far the talk has moved on."""

    @property
    def baseline(self) -> Baseline:
        """Return the baseline as it stands."""
        return Baseline(Mood(*self._values[1:_ENTRY]), int(self._values[0]))

    def start_from(self, baseline: Baseline) -> None:
        """Replace the baseline, and empty the window."""
        self._values = array("d", (baseline.count, *baseline.mood))

    @property
    def is_empty(self) -> bool:
        """Say whether the window holds nothing."""
        return len(self._values) == _ENTRY

    def start(self, now: float, size: WindowSize) -> float:
        """Return when the window begins, even if the track was forgotten since then."""
        is_full = len(self._values) > _ENTRY * size.messages
        return self._values[_ENTRY] if is_full else now - size.seconds

    def add(self, time: float, mood: Mood, size: WindowSize) -> None:
        """Add a message, and move those that no longer fit into the baseline."""
        values = self._values
        values.extend((time, *mood))
        while len(values) > _ENTRY * (size.messages + 1) or time - values[_ENTRY] > size.seconds:
            if values[_ENTRY] > self.frozen_until:
                values[0] = count = min(values[0] + 1, MEMORY)
                for field in range(1, _ENTRY):
                    values[field] += (values[_ENTRY + field] - values[field]) / count
            del values[_ENTRY : 2 * _ENTRY]

    def recent(self, count: int) -> Mood:
        """Average the window's last few messages."""
        values = self._values[max(_ENTRY, len(self._values) - count * _ENTRY) :]
        held = len(values) // _ENTRY
        return Mood(*[sum(values[field::_ENTRY]) / held for field in range(1, _ENTRY)])
