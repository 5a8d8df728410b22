"""A member's mood report: a description of their recent messages, never of the person."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from analysis.drift import Drift, Window, WindowSize, average, measure, tension, windows
from analysis.messages import Mood, Reading

FEWEST_MESSAGES = 5
FEWEST_WINDOWS = 6
LONG_PERIOD = 60
NOTABLE_VALENCE = 0.4
NOTABLE_TENSION = 0.25

_TRENDS = {
    "escalating": "grew more heated as time went on",
    "easing": "grew calmer as time went on",
    "volatile": "swung back and forth",
    "steady": "held steady",
}


@dataclass(frozen=True, slots=True)
class MoodReport:
    """How some messages read, against a baseline."""

    count: int
    windows: list[Window]
    mood: Mood
    baseline: Mood
    emotions: dict[str, float]
    """The share of messages that each emotion leads, largest first."""
    drift: Drift

    @property
    def sentence(self) -> str:
        """Sum the report up in plain words."""
        warmth = self.mood.valence - self.baseline.valence
        tone = "much as usual"
        if tension(self.mood, self.baseline) >= NOTABLE_TENSION:
            tone = "angrier than usual"
        elif abs(warmth) >= NOTABLE_VALENCE:
            tone = "more cheerful than usual" if warmth > 0 else "less cheerful than usual"
        return f"These {self.count:,} messages read {tone}, and {_TRENDS[self.drift.trend]}."


def too_little(count: int) -> str:
    """Say why there is no report."""
    return (
        f"There is too little to tell: a report needs {FEWEST_MESSAGES} scored messages, "
        f"and this period has {count}."
    )


def _measure(steps: list[Window], baseline: Mood) -> Drift:
    return measure([w.mood for w in steps], [w.emotion for w in steps], baseline)


def mood_report(
    readings: Sequence[Reading], baseline: Mood | None, size: WindowSize
) -> MoodReport | None:
    """Report on one member's readings, in order of time; None if they are too few.

    Without a baseline, the earlier half of the readings serves as one.
    """
    if len(readings) < FEWEST_MESSAGES:
        return None
    moods = [reading.mood for reading in readings]
    baseline = baseline or average(moods[: len(moods) // 2])
    # A short history gets smaller windows, or it would be a single point.
    messages = max(1, min(size.messages, len(readings) // FEWEST_WINDOWS))
    steps = list(windows(readings, WindowSize(messages, size.seconds)))
    mix = Counter(reading.emotion for reading in readings).most_common()
    drift = _measure(steps, baseline)
    if len(readings) >= LONG_PERIOD and drift.trend in ("steady", "volatile"):
        # Halves of a long period blur a change near its end, which its outer thirds show.
        third = len(steps) // 3
        ends = _measure(steps[:third] + steps[-third:], baseline).trend
        drift = replace(drift, trend=ends) if ends in ("escalating", "easing") else drift
    return MoodReport(
        count=len(readings),
        windows=steps,
        mood=average(moods),
        baseline=baseline,
        emotions={emotion: count / len(readings) for emotion, count in mix},
        drift=drift,
    )
