"""Fits Jones's VAD regression, and rebuilds the shipped coefficients when run as a module."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.model_selection import train_test_split
from sklearn.multioutput import MultiOutputRegressor

from models.engines.choices import MINILM
from models.engines.loading import located
from models.engines.ridge import SHIPPED, Coefficients, Embedder, RidgeEngine
from models.signals import VAD
from models.training.calibration import emobank_rating
from models.training.datasets import records

TEST_SHARE, SEED = 0.15, 42
ALPHAS = np.logspace(-2, 3, 21)

Rated = Sequence[tuple[str, Sequence[float]]]
"""Texts, each with its valence, arousal and dominance."""


@dataclass(frozen=True, slots=True)
class Fit:
    """How well one dimension is predicted."""

    r2: float
    mae: float
    r: float


def split(rows: Rated) -> tuple[Rated, Rated]:
    """Make the paper's split into training and test rows."""
    train, test = train_test_split(list(rows), test_size=TEST_SHARE, random_state=SEED)
    return train, test


def fit(rows: Rated, path: Path, encoder: str = MINILM) -> None:
    """Fit a ridge regression for each dimension, and write the coefficients."""
    embeddings = Embedder(encoder).embed([text for text, _ in rows], progress=sys.stderr.isatty())
    model = MultiOutputRegressor(RidgeCV(ALPHAS)).fit(embeddings, [vad for _, vad in rows])
    valence, arousal, dominance = (line.coef_.round(6).tolist() for line in model.estimators_)
    v, a, d = (round(float(line.intercept_), 6) for line in model.estimators_)
    fitted = Coefficients(
        encoder=located(encoder), intercepts=(v, a, d), weights=(valence, arousal, dominance)
    )
    path.write_text(fitted.model_dump_json() + "\n", "utf-8")


def evaluate(engine: RidgeEngine, rows: Rated) -> dict[str, Fit]:
    """Measure an engine on rated texts."""
    predicted = np.array(engine.predict([text for text, _ in rows])).T
    rated = np.array([vad for _, vad in rows]).T
    with np.errstate(invalid="ignore", divide="ignore"):
        return {
            name: Fit(
                r2_score(y, guess), mean_absolute_error(y, guess), np.corrcoef(y, guess)[0, 1]
            )
            for name, y, guess in zip(VAD, rated, predicted, strict=True)
        }


def emobank(data: Path, part: str) -> Rated:
    """Return one of EmoBank's splits on the 1-10 scale."""
    rows = records(data, f"trainable/emobank/{part}")
    return [(row["text"], [emobank_rating(row[name]) for name in VAD]) for row in rows]


if __name__ == "__main__":
    folder = Path(sys.argv[1] if sys.argv[1:] else "../shared/data")
    fit(emobank(folder, "train"), SHIPPED)
    for dimension, result in evaluate(RidgeEngine(), emobank(folder, "test")).items():
        print(f"{dimension}: r {result.r:.3f}, R² {result.r2:.3f}, MAE {result.mae:.3f}")
