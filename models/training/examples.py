"""A training example: a text, the labels that it has, and how far each is trusted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from models.outputs import COLUMN, COLUMNS
from models.signals import EMOTIONS, SENTIMENTS

Row = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Example:
    """`target` and `weight` follow `COLUMNS`; a weight of 0 means no label."""

    text: str
    target: Row
    weight: Row

    @classmethod
    def of(cls, text: str, labels: Mapping[str, float] | None = None, weight: float = 1) -> Self:
        """Make an example from labels by column name."""
        blank = np.zeros(len(COLUMNS), np.float32)
        return cls(text, blank, blank).labelled(labels or {}, weight)

    def labelled(self, labels: Mapping[str, float], weight: float = 1) -> Self:
        """Return a copy with these labels set."""
        target, weights = self.target.copy(), self.weight.copy()
        for name, value in labels.items():
            target[COLUMN[name]], weights[COLUMN[name]] = value, weight
        return replace(self, target=target, weight=weights)

    def __getitem__(self, name: str) -> float:
        return float(self.target[COLUMN[name]])


def emotion_labels(present: list[str]) -> dict[str, float]:
    """Label all 28 emotions, given those that are present."""
    return {f"emotion.{name}": float(name in present) for name in EMOTIONS}


def sentiment_labels(present: list[str]) -> dict[str, float]:
    """Label the three sentiments, given those that are present."""
    return {f"sentiment.{name}": float(name in present) for name in SENTIMENTS}


def valence_labels(valence: float) -> dict[str, float]:
    """Label a valence in EmoBank's units, and the sentiment that it implies."""
    sentiment = "neutral" if abs(valence) < 0.25 else "positive" if valence > 0 else "negative"
    return {"valence": valence, **sentiment_labels([sentiment])}
