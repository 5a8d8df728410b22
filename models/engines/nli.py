"""Y Meadows' zero-shot method: an emotion's level is how far a text entails hypotheses about it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from models.engines.choices import ANGER_HYPOTHESES, NLI_MODELS
from models.engines.classifier import Classifier
from models.engines.loading import digest, located
from models.errors import SimmerError


@cache
def _load(source: str) -> tuple[Classifier, int]:
    """Load a model once for all emotions, and find its entailment column, which varies."""
    model = Classifier(source)
    for column, label in enumerate(model.labels):
        if label.lower().startswith("entail"):
            return model, column
    raise SimmerError(
        f"The model {source!r} gives {', '.join(model.labels[:8])}, and no entailment. "
        "Choose an NLI model whose config.json names its labels."
    )


class NliEngine:
    """Averages the probability of entailment over hypotheses and models."""

    def __init__(
        self, hypotheses: Sequence[str] = ANGER_HYPOTHESES, models: Sequence[str] = NLI_MODELS
    ) -> None:
        self._hypotheses = list(hypotheses)
        self._models = [_load(located(source)) for source in models]
        parts = [*(model.fingerprint for model, _ in self._models), *hypotheses]
        self.name = f"nli-{digest(*(part.encode() for part in parts))}"

    def predict(self, texts: Sequence[str]) -> list[float]:
        """Return each text's level, from 0 to 1."""
        premises = [text for text in texts for _ in self._hypotheses]
        hypotheses = self._hypotheses * len(texts)
        entailed = [model.probabilities(premises, hypotheses)[:, n] for model, n in self._models]
        by_text = np.mean(entailed, 0).reshape(len(texts), len(self._hypotheses))
        return [round(float(level), 4) for level in by_text.mean(1)]

    def signals(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        """Give the level as `anger`."""
        return [{"anger": level} for level in self.predict(texts)]
