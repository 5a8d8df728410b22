"""Turns messages into readings, joining a sentence that was sent a word or two at a time."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter

from analysis.messages import Message, Reading
from analysis.scoring import ScoringPool
from models.signals import Signals

FRAGMENT_WORDS = 3
FRAGMENT_CHARACTERS = 30
FRAGMENT_SECONDS = 8
MOST_FRAGMENTS = 8
MOST_SENTENCES = 5000
FINISHED_ATTACK = 0.7


@dataclass(slots=True)
class _Sentence:
    """One member's latest fragments in one channel."""

    open: list[Message]
    seen: list[str]
    time: float


def _is_fragment(text: str) -> bool:
    return len(text) <= FRAGMENT_CHARACTERS and 0 < len(text.split()) <= FRAGMENT_WORDS


class Reader:
    """The scoring stage of every pipeline. Feed it each channel's messages in order.

    A fragment is scored together with those just before it. Once they add up to an attack, the
    next fragment starts afresh, so that no word is counted twice.
    """

    def __init__(self, pool: ScoringPool) -> None:
        self._pool = pool
        self._sentences: OrderedDict[tuple[str, str, str], _Sentence] = OrderedDict()

    def read(self, messages: Sequence[Message]) -> list[Reading | None]:
        """Score a batch, giving None where there is nothing to judge. This blocks."""
        return [reading for reading, _ in self.read_with_words(messages)]

    def read_with_words(self, messages: Sequence[Message]) -> list[tuple[Reading | None, str]]:
        """Like `read`, with the words that were judged: for a fragment, its sentence so far."""
        results = self._pool.score([message.text for message in messages])
        return [self._reading(*pair) for pair in zip(messages, results, strict=True)]

    def stream(self, messages: Iterable[Message]) -> Iterator[tuple[Message, Reading | None]]:
        """Score any number of messages, in bounded memory."""
        for message, signals in self._pool.stream(messages, attrgetter("text")):
            yield message, self._reading(message, signals)[0]

    def _reading(self, message: Message, signals: Signals | None) -> tuple[Reading | None, str]:
        words = message.text
        if signals is None:
            return None, words
        key = (message.server, message.channel, message.author)
        sentence = self._sentences.get(key)
        if sentence and (message.id in sentence.seen or message.time < sentence.time):
            return Reading.of(message, signals), words
        self._sentences.pop(key, None)
        if not _is_fragment(message.text):
            return Reading.of(message, signals), words
        if sentence is None or message.time - sentence.time > FRAGMENT_SECONDS:
            sentence = _Sentence([], [], message.time)
        parts = [*sentence.open, message][-MOST_FRAGMENTS:]
        if len(parts) > 1:
            words = " ".join(part.text for part in parts)
            signals = self._pool.score_here([words])[0] or signals
            targets = (part.target for part in reversed(parts) if part.target)
            message = replace(message, target=next(targets, None))
        finished = (signals.hostility or 0) >= FINISHED_ATTACK or message.text[-1] in ".?!"
        seen = [*sentence.seen[-2 * MOST_FRAGMENTS :], message.id]
        self._sentences[key] = _Sentence([] if finished else parts, seen, message.time)
        if len(self._sentences) > MOST_SENTENCES:
            self._sentences.popitem(last=False)
        return Reading.of(message, signals), words
