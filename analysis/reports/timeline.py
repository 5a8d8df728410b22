"""A text read sentence by sentence."""

from dataclasses import dataclass

from analysis.drift import Drift, measure
from analysis.messages import Mood
from analysis.scoring import check_length
from analysis.sentences import split_sentences
from models.signals import Scorer, Signals, as_record
from models.text.markup import own_words


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, with None for signals if it holds nothing to judge."""

    text: str
    signals: Signals | None


@dataclass(frozen=True, slots=True)
class Timeline:
    """A text's sentences, their drift, and the signals of the whole."""

    sentences: list[Sentence]
    drift: Drift
    whole: Signals | None

    def as_dict(self) -> dict[str, object]:
        """Return the form that `simmer analyze --json` prints."""
        return {
            "sentences": [{"text": s.text, **as_record(s.signals)} for s in self.sentences],
            "drift": self.drift.score,
            "trend": self.drift.trend,
            "shift": {name: round(v, 3) for name, v in self.drift.shift._asdict().items()},
            **as_record(self.whole),
        }


def analyze(text: str, scorer: Scorer) -> Timeline:
    """Score the author's own sentences and the whole text. This blocks."""
    check_length(text)
    parts = split_sentences(own_words(text))
    distinct = list(dict.fromkeys([text, *parts]))
    results = dict(zip(distinct, scorer.score(distinct), strict=True))
    judged = [signals for part in parts if (signals := results[part])]
    drift = measure([Mood.of(s) for s in judged], [s.emotion for s in judged])
    return Timeline([Sentence(part, results[part]) for part in parts], drift, results[text])
