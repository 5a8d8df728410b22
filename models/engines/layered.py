"""A scorer whose signals come partly from engines."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from models.signals import Scorer, Signals
from models.text.cleanup import clean


class Engine(Protocol):
    """A source of one signal. Safe to call from several threads."""

    @property
    def name(self) -> str:
        """Name the method and its weights."""

    def signals(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        """Return, for each plain text, the fields of `Signals` that this engine replaces."""


class LayeredScorer:
    """Lays engines over a scorer, which still decides what can be judged."""

    def __init__(self, base: Scorer, engines: Sequence[Engine]) -> None:
        self._base, self._engines = base, engines
        self.name = "+".join([base.name, *sorted(engine.name for engine in engines)])

    def score(self, texts: Sequence[str]) -> list[Signals | None]:
        """Score each text, giving None where there is nothing to judge."""
        results = self._base.score(texts)
        judged = {
            n: said.text for n, text in enumerate(texts) if results[n] and (said := clean(text))
        }
        for engine in self._engines:
            for n, fields in zip(judged, engine.signals(list(judged.values())), strict=True):
                results[n] = replace(results[n] or Signals(), **fields)
        return results
