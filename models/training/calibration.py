"""Calibrates an exported graph on `dev` splits, and writes its description file."""

import hashlib
import json
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression, QuantileRegressor

from models.outputs import COLUMNS, VAD_UNIT
from models.scorer import DESCRIPTION_FILE, GRAPH_FILE, FastScorer
from models.signals import EMOTIONS, NEUTRAL, VAD, Signals
from models.training.datasets import Record, records

COVERAGE = 0.9


def emobank_rating(rating: float) -> float:
    """Put one of EmoBank's 1-5 ratings on the 1-10 scale."""
    return NEUTRAL + VAD_UNIT * (rating - 3)


def scored(scorer: FastScorer, rows: list[Record]) -> list[tuple[Record, Signals]]:
    """Pair rows with their scores, leaving out those with nothing to judge."""
    results = scorer.score([row["text"] for row in rows])
    return [(row, signals) for row, signals in zip(rows, results, strict=True) if signals]


def _emotion_line(pairs: list[tuple[Record, Signals]], emotion: str) -> list[float]:
    """Fit Platt scaling: a slope and an offset for the emotion's logit."""
    shares = np.clip([(signals.emotions or {})[emotion] for _, signals in pairs], 1e-4, 1 - 1e-4)
    present = [emotion in row["emotions"] for row, _ in pairs]
    fitted = LogisticRegression(C=10).fit(np.log(shares / (1 - shares))[:, None], present)
    return [round(float(fitted.coef_[0, 0]), 4), round(float(fitted.intercept_[0]), 4)]


def _interval(pairs: list[tuple[Record, Signals]], name: str) -> list[float]:
    """Fit an interval's half-width at neutral, and its growth with distance from neutral."""
    values = np.array([getattr(signals, name) for _, signals in pairs])
    errors = np.abs(values - [emobank_rating(row[name]) for row, _ in pairs])
    line = QuantileRegressor(quantile=COVERAGE, alpha=0)
    line.fit(np.abs(values - NEUTRAL)[:, None], errors)
    return [round(float(line.intercept_), 4), round(max(0.0, float(line.coef_[0])), 4)]


def _describe(
    folder: Path, columns: dict[str, list[float]], intervals: list[list[float]]
) -> FastScorer:
    digest = hashlib.sha256((folder / GRAPH_FILE).read_bytes()).hexdigest()
    description = {"name": f"simmer-{digest[:10]}", "intervals": intervals, "columns": columns}
    (folder / DESCRIPTION_FILE).write_text(json.dumps(description, indent=1) + "\n")
    return FastScorer(str(folder))


def calibrate(folder: Path, data: Path) -> None:
    """Make an exported graph a whole model folder."""
    columns = {name: [1.0, 0.0] for name in COLUMNS}
    plain = _describe(folder, columns, [[0.0, 0.0]] * len(VAD))
    comments = scored(plain, records(data, "trainable/goemotions/dev"))
    columns |= {f"emotion.{name}": _emotion_line(comments, name) for name in EMOTIONS}
    sentences = scored(plain, records(data, "trainable/emobank/dev"))
    _describe(folder, columns, [_interval(sentences, name) for name in VAD])
