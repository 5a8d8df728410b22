"""One vocabulary for drift, across a text's sentences, a member's windows or a channel's."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from analysis.messages import Mood, Reading

Trend = Literal["escalating", "easing", "volatile", "steady"]

TREND_STEP = 0.3
VOLATILE_DRIFT = 0.5
VOLATILE_SWING = 0.3


@dataclass(frozen=True, slots=True)
class WindowSize:
    """A window is the last `messages` scored messages within `seconds`."""

    messages: int = 10
    seconds: float = 1800


@dataclass(frozen=True, slots=True)
class Drift:
    """How a sequence of moods moved."""

    score: float
    """The share of steps at which the emotion changed."""
    shift: Mood
    """The later half, less the baseline."""
    trend: Trend


@dataclass(frozen=True, slots=True)
class Window:
    """The average of some consecutive messages."""

    start: float
    end: float
    count: int
    mood: Mood
    emotion: str


def average(moods: Sequence[Mood]) -> Mood:
    """Average at least one mood."""
    return Mood(*(sum(values) / len(moods) for values in zip(*moods, strict=True)))


def difference(mood: Mood, baseline: Mood) -> Mood:
    """Subtract a baseline from a mood."""
    return Mood(*(value - usual for value, usual in zip(mood, baseline, strict=True)))


def tension(mood: Mood, baseline: Mood) -> float:
    """Say how much more heated a mood is than a baseline: about 1 from calm to angry.

    Falling valence and rising arousal count only as far as anger moves too, since alone they are
    grief or excitement.
    """
    anger = (mood.anger - baseline.anger) / 0.45
    upset = (baseline.valence - mood.valence) / 3 + (mood.arousal - baseline.arousal) / 3
    return 0.6 * anger + 0.4 * max(-abs(anger), min(abs(anger), upset))


def drift_score(emotions: Sequence[str | None]) -> float:
    """Return Sankpal's score: changes of emotion ÷ (steps - 1), and 0 for a single step."""
    return sum(a != b for a, b in pairwise(emotions)) / max(1, len(emotions) - 1)


def measure(
    moods: Sequence[Mood], emotions: Sequence[str | None], baseline: Mood | None = None
) -> Drift:
    """Measure a sequence. Without a baseline, its earlier half serves as one."""
    if not moods:
        return Drift(0.0, Mood(0, 0, 0, 0, 0), "steady")
    half = max(1, len(moods) // 2)
    earlier, later = average(moods[:half]), average(moods[-half:])
    score, rise = drift_score(emotions), tension(later, earlier)
    steps = [abs(tension(b, a)) + abs(b.valence - a.valence) / 6 for a, b in pairwise(moods)]
    trend: Trend = "steady"
    if abs(rise) >= TREND_STEP:
        trend = "escalating" if rise > 0 else "easing"
    elif score >= VOLATILE_DRIFT and sum(steps) >= VOLATILE_SWING * len(steps):
        trend = "volatile"
    return Drift(score, difference(later, baseline or earlier), trend)


def _window(readings: Sequence[Reading]) -> Window:
    """Sum up readings. Most chat is neutral, so a feeling leads if a third of them have it."""
    feelings = Counter(r.emotion for r in readings if r.emotion != "neutral").most_common(1)
    leads = feelings and feelings[0][1] * 3 >= len(readings)
    mood = average([reading.mood for reading in readings])
    emotion = feelings[0][0] if leads else "neutral"
    return Window(readings[0].time, readings[-1].time, len(readings), mood, emotion)


def windows(readings: Iterable[Reading], size: WindowSize) -> Iterator[Window]:
    """Cut readings, given in order of time, into windows that do not overlap."""
    group: list[Reading] = []
    for reading in readings:
        if group and (len(group) == size.messages or reading.time - group[0].time > size.seconds):
            yield _window(group)
            group = []
        group.append(reading)
    if group:
        yield _window(group)
