"""The models that Simmer is measured against. Accuracy is taken in bfloat16, for time's sake."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from transformers import pipeline

from analysis.scoring import ScoringPool
from benchmarks.common import cached
from bot.scorers import open_pool
from bot.settings import Settings

TOXIC_BERT = "unitary/toxic-bert"


@cache
def _toxic_bert() -> Any:
    return pipeline("text-classification", TOXIC_BERT, top_k=None, dtype=torch.bfloat16)


def toxic_bert(texts: Sequence[str]) -> list[list[float]]:
    """Return Detoxify's `toxic` and `threat` for each text."""

    def score(batch: list[str]) -> list[list[float]]:
        results = _toxic_bert()(batch, batch_size=16, truncation=True)
        labelled = ({entry["label"]: entry["score"] for entry in result} for result in results)
        return [[scores["toxic"], scores["threat"]] for scores in labelled]

    return cached("toxic-bert", texts, score)


@cache
def _pool(choice: str) -> ScoringPool:
    return open_pool(Settings(), [choice])


def engine(choice: str, signals: Sequence[str], texts: Sequence[str]) -> list[list[float]]:
    """Return some signals of one of the papers' engines, with NaN where it gives none."""

    def score(batch: list[str]) -> list[list[float]]:
        with torch.autocast("cpu", torch.bfloat16, enabled=choice == "anger=nli"):
            results = _pool(choice).score_here(batch)
        return [[getattr(result, name, float("nan")) for name in signals] for result in results]

    return cached(choice.replace("=", "-"), texts, score)
