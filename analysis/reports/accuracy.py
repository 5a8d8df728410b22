"""How well an engine names the labels of labelled texts, whatever its own labels are."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from models.engines.labels import counterpart
from models.errors import SimmerError

Shares = Mapping[str, float]
Predictor = Callable[[Sequence[str]], Sequence[Shares | None]]
"""Gives each text's labels with their probabilities, or None if it cannot judge the text."""

CHUNK = 512


class NoCommonLabelError(SimmerError):
    """None of an engine's labels stands for one of the file's."""


@dataclass(frozen=True, slots=True)
class Accuracy:
    """One engine's result."""

    engine: str
    accuracy: float
    macro_f1: float
    texts_per_second: float
    unscored: int
    """Texts to which it gave none of the file's labels, which count as wrong."""
    mapping: Mapping[str, str | None]
    """Each of its labels, with the file's label that it counts as. None is never chosen."""
    unreachable: list[str]
    """The file's labels that it never gives."""


def macro_f1(truth: Sequence[str], guesses: Sequence[str | None]) -> float:
    """Average the F1 of each label that is ever true."""
    true, guessed = Counter(truth), Counter(guesses)
    right = Counter(label for label, guess in zip(truth, guesses, strict=True) if label == guess)
    return sum(2 * right[label] / (true[label] + guessed[label]) for label in true) / len(true)


def _guess(shares: Shares, mapping: Mapping[str, str | None]) -> str | None:
    totals: dict[str, float] = defaultdict(float)
    for label, share in shares.items():
        if target := mapping[label]:
            totals[target] += share
    return max(totals, key=totals.__getitem__, default=None)


def measure_accuracy(
    engine: str,
    predict: Predictor,
    rows: Sequence[tuple[str, str]],
    renames: Mapping[str, str] | None = None,
    advance: Callable[[int], object] = int,
) -> Accuracy:
    """Time and mark an engine. `renames` changes labels, the file's or its own, before mapping."""
    renames = renames or {}
    truth = [renames.get(label, label) for _, label in rows]
    targets, seconds = set(truth), 0.0
    mapping: dict[str, str | None] = {}
    guesses: list[str | None] = []
    for start in range(0, len(rows), CHUNK):
        began = time.perf_counter()
        results = predict([text for text, _ in rows[start : start + CHUNK]])
        seconds += time.perf_counter() - began
        for label in dict.fromkeys(label for shares in results for label in shares or ()):
            mapping[label] = counterpart(renames.get(label.lower(), label), targets)
        if len(mapping) > 1 and not any(mapping.values()):
            raise NoCommonLabelError(
                f"{engine} gives {', '.join(list(mapping)[:8])}, and the file has "
                f"{', '.join(sorted(targets)[:8])}. Say which is which with --map FROM=TO."
            )
        guesses += [_guess(shares, mapping) if shares else None for shares in results]
        advance(len(results))
    return Accuracy(
        engine=engine,
        accuracy=sum(a == b for a, b in zip(truth, guesses, strict=True)) / len(rows),
        macro_f1=macro_f1(truth, guesses),
        texts_per_second=len(rows) / seconds,
        unscored=guesses.count(None),
        mapping=mapping,
        unreachable=sorted(targets - set(mapping.values())),
    )
