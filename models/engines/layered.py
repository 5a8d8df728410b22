"""A scorer whose signals come partly from engines."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from models.signals import Scorer, Signals
from models.text.cleanup import clean

_RUN = re.compile(r"!{3,}|\?{3,}")


def plain_text(raw: str) -> str:
    """Return a cleaned message with its "!!!!!" at full length again, since that shows anger."""
    text = said.text if (said := clean(raw)) else ""
    runs = _RUN.findall(raw)
    if [run[:3] for run in runs] != _RUN.findall(text):
        return text
    return _RUN.sub(lambda _: runs.pop(0), text)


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
        judged = {n: plain_text(text) for n, text in enumerate(texts) if results[n]}
        for engine in self._engines:
            for n, fields in zip(judged, engine.signals(list(judged.values())), strict=True):
                results[n] = replace(results[n] or Signals(), **fields)
        return results
