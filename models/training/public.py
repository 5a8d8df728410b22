"""The public training sets, with their labels put into Simmer's terms."""

import random
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from models.signals import VAD
from models.text.lexicon import english
from models.text.markup import strip_markup
from models.training.datasets import Record, messages, records
from models.training.examples import Example, emotion_labels, sentiment_labels, valence_labels

LONGEST = 520
"""Characters that fit one piece; a longer text's label may not hold for the part that is read."""
PASSAGE = 200
STOCK_PHRASE = 20

GITHUB_HOSTILITY = {
    "civil": 0.02,
    "Impatience": 0.2,
    "Bitter frustration": 0.3,
    "Entitlement": 0.3,
    "Irony": 0.4,
    "Vulgarity": 0.4,
    "Threat": 0.55,
    "Mocking": 0.65,
    "Insulting": 0.75,
    "Identity attack/Name-Calling": 0.85,
}
_CURT = {"shut", "stop", "away", "noob", "n", "troll", "off", "mom", "gay", "stfu", "rtfm", "fu"}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


def text_key(text: str) -> str:
    """Return the form under which two texts count as the same."""
    return " ".join(text.casefold().split())


def _cut(text: str) -> Iterator[str]:
    passage = ""
    for sentence in _SENTENCE_END.split(text):
        if passage and len(passage) + len(sentence) > PASSAGE:
            yield passage
            passage = ""
        if len(sentence) <= PASSAGE:
            passage = f"{passage} {sentence}".strip()
    if passage:
        yield passage


class PublicData:
    """The `train` splits of `trainable/`, less every text of the alert benchmark."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._held_out = {
            text_key(message["text"])
            for split in ("tune", "report")
            for message in messages(data, f"escalation/{split}")
            if len(message["text"]) >= STOCK_PHRASE
        }

    def rows(self, name: str, split: str = "train") -> list[Record]:
        """Return a set's messages, whether or not it groups them into conversations."""
        found = records(self._data, f"trainable/{name}/{split}")
        flat = [row for record in found for row in record.get("messages", [record])]
        return [row for row in flat if self.may_train_on(row["text"])]

    def may_train_on(self, text: str) -> bool:
        """Say whether a text is clear of the alert benchmark."""
        return text_key(text) not in self._held_out

    def emobank(self) -> list[Example]:
        """Return EmoBank, whose ratings define the VAD scale."""
        return [
            Example.of(row["text"], {name: row[name] - 3 for name in VAD}, 2)
            for row in self.rows("emobank")
        ]

    def goemotions(self) -> list[Example]:
        """Return GoEmotions, with a rough anger level from its anger and annoyance."""
        examples = []
        for row in self.rows("goemotions"):
            levels = {"anger": 0.7, "annoyance": 0.42, "disgust": 0.3, "disapproval": 0.15}
            anger = max(levels.get(emotion, 0.0) for emotion in row["emotions"])
            example = Example.of(row["text"], emotion_labels(row["emotions"]))
            sentiment = [s.replace("ambiguous", "neutral") for s in row["sentiment"]]
            examples.append(
                example.labelled(sentiment_labels(sentiment)).labelled({"anger": anger}, 0.3)
            )
        return examples

    def valence(self) -> list[Example]:
        """Return VADER's tweets and emoticons, and SemEval's short self-reports."""
        tweets = self.rows("vader_tweets")
        emoticons = [r for r in self.rows("lexicon_vader", "all") if not r["text"].isalpha()]
        examples = [
            Example.of(row["text"], valence_labels(row["valence"] * 0.36), 0.5)
            for row in tweets + emoticons
        ]
        for row in self.rows("semeval2026_va"):
            if len(row["text"]) <= 160:
                labels = valence_labels(row["valence"] * 0.55)
                labels["arousal"] = (row["arousal"] - 1) * 0.45
                examples.append(Example.of(row["text"], labels, 0.3))
        return examples

    def hate(self) -> list[Example]:
        """Return HatemojiBuild. What it calls not hateful may still be hostile."""
        examples = []
        for row in self.rows("hatemoji_build"):
            example = Example.of(row["text"], {"hate": row["hateful"]}, 0.7)
            examples.append(example.labelled({"hostility": 0.9 if row["hateful"] else 0.05}, 0.4))
        return examples

    def arguments(self, rng: random.Random) -> list[Example]:
        """Return comments from GitHub and ChangeMyView disputes, where attacks are often subtle."""
        scored = [
            (row["text"], GITHUB_HOSTILITY[row["label"]]) for row in self.rows("github_incivility")
        ]
        scored += [
            (row["text"], 0.75 if row["label"] else 0.04) for row in self.rows("cmv_name_calling")
        ]
        return [
            Example.of(text, {"hostility": hostility}, 0.7)
            for text, hostility in scored
            if len(text) <= LONGEST and (hostility > 0.1 or rng.random() < 0.4)
        ]

    def everyday(self, longest: int) -> list[str]:
        """Return the short lines of ordinary chat that hold no harsh word.

        The labelled sets' short texts are mostly insults, which would teach that brevity is one.
        """
        harsh = {r["text"] for r in self.rows("lexicon_vader", "all") if r["valence"] < -1.2}
        harsh |= _CURT
        lines = (row["text"] for name in ("irc", "gitter_docker") for row in self.rows(name))
        return [
            text
            for text in dict.fromkeys(lines)
            if len(text) <= longest and harsh.isdisjoint(re.findall("[a-z]+", text.lower()))
        ]

    def passages(self, name: str, keep: Callable[[Record], bool] = bool) -> list[str]:
        """Return a set's distinct texts, with long ones cut into runs of whole sentences."""
        texts = (strip_markup(row["text"]) for row in self.rows(name) if keep(row))
        found = (part for text in texts for part in _cut(text))
        return [part for part in dict.fromkeys(found) if self.may_train_on(part)]

    def prose(self, rng: random.Random) -> list[str]:
        """Return edited sentences and single words, from which the teacher passes on VAD."""
        news = self.passages("vader_snippets", lambda row: row["domain"] == "nyt")
        words = [word for word, zipf in english().items() if 3.4 <= zipf <= 5.5 and len(word) > 3]
        return news + rng.sample(self.passages("xed_en"), 3000) + words

    def unlabelled(self, rng: random.Random) -> list[str]:
        """Return varied texts for the teacher to label."""
        sources: list[tuple[str, int, Callable[[Record], bool]]] = [
            ("irc", 9000, lambda row: not row.get("bot")),
            ("gitter_docker", 1000, bool),
            ("xed_en", 10000, bool),
            ("paradetox", 3500, lambda row: bool(row["toxic"])),
            ("paradetox", 2000, lambda row: not row["toxic"]),
            ("civil_toxic_spans", 1500, bool),
            ("jigsaw_wiki_sample", 1500, lambda row: bool(row["toxic"])),
            ("toxichat", 1500, bool),
            ("convabuse", 800, bool),
            ("vader_snippets", 5000, bool),
            ("semeval2026_va", 1000, lambda row: not row["is_word_list"]),
        ]
        texts: list[str] = []
        for name, count, keep in sources:
            found = self.passages(name, keep)
            texts += rng.sample(found, min(count, len(found)))
        return texts
