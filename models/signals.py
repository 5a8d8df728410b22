"""What a scorer says about a text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

VAD = ("valence", "arousal", "dominance")
SCALE_MIN, NEUTRAL, SCALE_MAX = 1.0, 5.5, 10.0
SENTIMENTS = ("positive", "negative", "neutral")

# GoEmotions' own grouping into Ekman's six, with love taken out of joy.
FAMILIES: Mapping[str, tuple[str, ...]] = {
    "anger": ("anger", "annoyance", "disapproval"),
    "disgust": ("disgust",),
    "fear": ("fear", "nervousness"),
    "joy": (
        "admiration", "amusement", "approval", "excitement", "gratitude", "joy", "optimism",
        "pride", "relief",
    ),
    "love": ("caring", "desire", "love"),
    "sadness": ("disappointment", "embarrassment", "grief", "remorse", "sadness"),
    "surprise": ("confusion", "curiosity", "realization", "surprise"),
    "neutral": ("neutral",),
}  # fmt: skip
FAMILY_OF = {label: family for family, labels in FAMILIES.items() for label in labels}
EMOTIONS = tuple(sorted(FAMILY_OF))

Interval = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Signals:
    """One text's scores. A signal that the chosen engine cannot give is None."""

    valence: float | None = None
    arousal: float | None = None
    dominance: float | None = None
    valence_interval: Interval | None = None
    arousal_interval: Interval | None = None
    dominance_interval: Interval | None = None
    emotions: Mapping[str, float] | None = None
    emotion: str | None = None
    sentiment: str | None = None
    anger: float | None = None
    hostility: float | None = None
    threat: float | None = None
    directed: float | None = None
    """If it is an attack: that it addresses someone present."""
    playful: float | None = None
    """That it is said in jest, or laughs along."""
    hate: float | None = None
    """That it is a slur or an attack on an identity."""
    plea: float | None = None
    """That it asks someone to stop."""

    def as_dict(self) -> dict[str, object]:
        """Return the signals by name, ready for JSON."""
        return {name: getattr(self, name) for name in self.__slots__}


def as_record(signals: Signals | None) -> dict[str, object]:
    """Return the JSON form of a result, where None means that there was nothing to judge."""
    return {"scored": signals is not None, **(signals or Signals()).as_dict()}


class Scorer(Protocol):
    """Anything that scores raw chat messages. Safe to call from several threads."""

    @property
    def name(self) -> str:
        """Name the weights and engines; scores compare only under one name."""

    def score(self, texts: Sequence[str]) -> list[Signals | None]:
        """Score each text, giving None where there is nothing to judge."""
