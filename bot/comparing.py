"""Loads the engines that `simmer compare` sets side by side, one at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, cast

from analysis.reports.accuracy import Predictor, Shares
from analysis.scoring import ScoringPool
from bot.scorers import chosen_engines, load_engine
from bot.settings import Settings
from models.engines.choices import BUILT_IN, EMOTION_MODELS
from models.engines.layered import Engine
from models.errors import SimmerError
from models.extras import require_extra


class Contender(NamedTuple):
    """An engine to compare with the fast scorer."""

    signal: str
    name: str
    optional: bool = False
    """Nobody asked for it by name, so it is left out if it will not load."""


def contenders(settings: Settings, engines: Sequence[str] | None) -> list[Contender]:
    """List the engines asked for, or else the settings' and the drift paper's three."""
    if engines:
        # Here a signal may have several engines, so each choice is read by itself.
        choices = (chosen_engines(Settings(), [choice]) for choice in engines)
        return list(dict.fromkeys(Contender(*pair) for one in choices for pair in one.items()))
    own = chosen_engines(settings)
    papers = (name for name in EMOTION_MODELS if name != own.get("emotion"))
    return [
        *(Contender(signal, name) for signal, name in own.items()),
        *(Contender("emotion", name, optional=True) for name in papers),
    ]


def loaded(
    settings: Settings, wanted: Sequence[Contender], note: Callable[[str], object]
) -> Iterator[tuple[Contender, Engine]]:
    """Load each engine in turn, noting the optional ones that cannot be had."""
    for contender in wanted:
        try:
            require_extra("papers", f"Comparing {BUILT_IN} with the papers' engines")
        except SimmerError as error:
            if not contender.optional:
                raise
            note(str(error))
            return
        try:
            yield contender, load_engine(settings, contender.signal, contender.name)
        except SimmerError as error:
            if not contender.optional:
                raise
            note(f"Left out {contender.name}. {error}")


def _shares(signal: str, fields: dict[str, object]) -> Shares:
    if signal == "emotion":
        return cast("Shares", fields["emotions"])
    return {str(fields["sentiment"]): 1.0}


def engine_predictor(engine: Engine, signal: str) -> Predictor:
    """Return the labels that an emotion or sentiment engine gives by itself."""
    return lambda texts: [_shares(signal, fields) for fields in engine.signals(texts)]


def fast_predictor(pool: ScoringPool, signal: str) -> Predictor:
    """Return the labels that a scorer gives."""
    return lambda texts: [_shares(signal, s.as_dict()) if s else None for s in pool.score(texts)]
