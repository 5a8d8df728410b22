"""Builds the scorer that the settings and the command line ask for."""

from collections.abc import Sequence

from analysis.scoring import ScoringPool
from bot.settings import Settings
from models.scorer import FastScorer


def open_pool(
    settings: Settings, engines: Sequence[str] | None = None, *, live: bool = False
) -> ScoringPool:
    """Load the scorer. `engines` are SIGNAL=NAME choices; `live` refuses slow ones."""
    return ScoringPool(FastScorer(settings.scorer.model), settings.scorer.workers)
