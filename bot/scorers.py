"""Builds the scorer that the settings and the command line ask for."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path

from analysis.reports.timeline import Questions
from analysis.scoring import ScoringPool
from bot.settings import Settings
from models.engines.choices import BUILT_IN, SHORT_NAMES
from models.engines.layered import Engine, LayeredScorer
from models.errors import SimmerError
from models.extras import require_extra
from models.scorer import FastScorer
from models.signals import Scorer

LONGEST_EMOTION = 60
SAMPLE = "Thanks, that was a really kind thing to say about my sourdough focaccia."


def parse_choice(choice: str) -> tuple[str, str]:
    """Split one `--engine SIGNAL=NAME`."""
    signal, _, name = (part.strip() for part in choice.partition("="))
    if signal.lower() not in SHORT_NAMES or not name:
        examples = ", ".join(f"{signal}={names[0]}" for signal, names in SHORT_NAMES.items())
        raise SimmerError(f"--engine {choice!r} is not SIGNAL=NAME: write one like {examples}.")
    return signal.lower(), name


def _checked(signal: str, name: str) -> str:
    """Catch a misspelt or misplaced short name, before it is sought on the hub."""
    own = (*SHORT_NAMES[signal], BUILT_IN)
    if name.lower() in own:
        return name.lower()
    every = [BUILT_IN, *(short for names in SHORT_NAMES.values() for short in names)]
    if "/" in name or Path(name).exists() or not difflib.get_close_matches(name.lower(), every):
        return name
    raise SimmerError(f"There is no {signal} engine {name!r}: choose {', '.join(own)} or a folder.")


def chosen_engines(settings: Settings, engines: Sequence[str] | None = None) -> dict[str, str]:
    """Return the engine of each signal that has one. The command line overrules the settings."""
    asked = settings.engines.model_dump() | dict(map(parse_choice, engines or ()))
    names = {signal: _checked(signal, name) for signal, name in asked.items()}
    return {signal: name for signal, name in names.items() if name != BUILT_IN}


def load_engine(settings: Settings, signal: str, name: str) -> Engine:
    """Load one signal's engine."""
    require_extra("papers", f"The engine {signal}={name}")
    if signal == "vad":
        from models.engines.ridge import RidgeEngine  # noqa: PLC0415 (needs the extra)

        return RidgeEngine(name)
    from models.engines import classifier, nli  # noqa: PLC0415 (needs the extra)

    if signal == "anger":
        models = settings.nli.models if name == "nli" else [name]
        return nli.NliEngine(settings.nli.about("anger"), models)
    return (classifier.EmotionEngine if signal == "emotion" else classifier.SentimentEngine)(name)


def load_questions(settings: Settings, emotions: Sequence[str]) -> Questions:
    """Load the NLI models to ask about any emotions."""
    if not emotions:
        return {}
    if not all(0 < len(emotion.strip()) <= LONGEST_EMOTION for emotion in emotions):
        raise SimmerError(
            f"Give --ask an emotion such as jealousy, in {LONGEST_EMOTION} characters at most."
        )
    require_extra("papers", "--ask")
    from models.engines.nli import NliEngine  # noqa: PLC0415 (needs the extra)

    nli = settings.nli
    return {e: NliEngine(nli.about(e), nli.models).predict for e in map(str.strip, emotions)}


def build_scorer(settings: Settings, chosen: Mapping[str, str]) -> Scorer:
    """Lay the chosen engines over the fast scorer."""
    engines = [load_engine(settings, signal, name) for signal, name in chosen.items()]
    fast = FastScorer(settings.scorer.model)
    return LayeredScorer(fast, engines) if engines else fast


def open_pool(
    settings: Settings, engines: Sequence[str] | None = None, *, live: bool = False
) -> ScoringPool:
    """Load the scorer. `engines` are SIGNAL=NAME choices; `live` refuses slow ones."""
    chosen = chosen_engines(settings, engines)
    if live and "anger" in chosen:
        raise SimmerError(
            f"The engine anger={chosen['anger']} is too slow for live chat: NLI manages about one "
            "message a second. Remove `anger` under [engines] in config.toml, and use it with "
            "`simmer analyze`, `score` or `replay`."
        )
    return ScoringPool(build_scorer(settings, chosen), settings.scorer.workers)
