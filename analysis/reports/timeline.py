"""A text read sentence by sentence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from analysis.drift import Drift, measure
from analysis.messages import Mood
from analysis.scoring import check_length
from analysis.sentences import split_sentences
from models.engines.layered import plain_text
from models.signals import Scorer, Signals, as_record
from models.text.markup import own_words

Questions = Mapping[str, Callable[[Sequence[str]], list[float]]]
"""Further emotions to ask about, each with what gives its level in plain texts."""
Answers = Mapping[str, float | None]


def _record(signals: Signals | None, asked: Answers) -> dict[str, object]:
    return as_record(signals) | ({"asked": asked} if asked else {})


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence, with None for signals if it holds nothing to judge."""

    text: str
    signals: Signals | None
    asked: Answers = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Timeline:
    """A text's sentences, the drift of those that are scored, and the signals of the whole."""

    sentences: list[Sentence]
    drift: Drift
    whole: Signals | None
    asked: Answers = field(default_factory=dict)

    def as_dict(self) -> dict[str, object]:
        """Return the form that `simmer analyze --json` prints."""
        return {
            "sentences": [{"text": s.text, **_record(s.signals, s.asked)} for s in self.sentences],
            "drift": self.drift.score,
            "trend": self.drift.trend,
            "shift": {name: round(v, 3) for name, v in self.drift.shift._asdict().items()},
            **_record(self.whole, self.asked),
        }


def _answers(results: Mapping[str, Signals | None], questions: Questions) -> dict[str, Answers]:
    answers = {text: dict.fromkeys(questions) for text in results}
    for emotion, level_of in questions.items():
        plain = {text: plain_text(text) for text in results if results[text]}
        for text, level in zip(plain, level_of(list(plain.values())), strict=True):
            answers[text][emotion] = level
    return dict(answers)


def analyze(text: str, scorer: Scorer, questions: Questions | None = None) -> Timeline:
    """Score the author's own sentences and the whole text. This blocks."""
    check_length(text)
    text = text.strip()
    parts = split_sentences(own_words(text))
    distinct = list(dict.fromkeys([text, *parts]))
    results = dict(zip(distinct, scorer.score(distinct), strict=True))
    answers = _answers(results, questions or {})
    judged = [signals for part in parts if (signals := results[part])]
    drift = measure([Mood.of(s) for s in judged], [s.emotion for s in judged])
    sentences = [Sentence(part, results[part], answers[part]) for part in parts]
    return Timeline(sentences, drift, results[text], answers[text])
