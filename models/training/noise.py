"""Makes edited text look like chat, moving its labels where the change carries feeling."""

import csv
import random
import re
from dataclasses import dataclass, replace
from functools import cache

from models.outputs import COLUMN, EMOTION_COLUMNS, SENTIMENT_COLUMNS, VAD_COLUMNS
from models.training.examples import Example, emotion_labels, valence_labels
from models.training.written import FOLDER, feeling_labels

_SHORTHAND = {
    "you": "u", "your": "ur", "youre": "ur", "are": "r", "please": "pls", "people": "ppl",
    "because": "cuz", "fucking": "fkn", "fuck": "fk", "the": "teh", "what": "wat", "why": "y",
}  # fmt: skip
_SCRAPS = (
    "{0}", "{0}", "{1}", "{0}{2}", "!{0}", "/{0}", "{0}?", "ok {0}", "{0}.exe", "<{0} x={2}>",
    "[{0}]({2})", "{0}();", "--{0}", "x{2}", "#{0}",
)  # fmt: skip
_LAUGHS = ("lol", "lmao", "haha", "hahaha", "lmfao", "LMAO", "xD", "jk", "rofl", "😂", "🤣", "💀")
_NAMES = ("Sam", "Alex", "Jordan", "Mike", "Priya", "Chen", "Emma", "Diego", "Kat", "Omar")


@dataclass(frozen=True)
class _Picture:
    symbol: str
    example: Example
    emotion: str


@cache
def _pictures() -> list[_Picture]:
    with (FOLDER / "emoji.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    pictures = []
    for symbol, valence, arousal, anger, emotion, playful in rows:
        labels = {**feeling_labels(valence, arousal), **emotion_labels([emotion])}
        labels |= {"anger": int(anger) / 9, "playful": int(playful), "threat": 0, "hate": 0}
        labels["hostility"] = 0.8 if symbol.startswith("🖕") else int(anger) / 60
        pictures.append(_Picture(symbol, Example.of(symbol, labels), emotion))
    return pictures


def picture_examples() -> list[Example]:
    """Return each emoji and emoticon as a message of its own."""
    return [picture.example for picture in _pictures()]


def _moved(example: Example, text: str, **values: float) -> Example:
    """Change the text and some targets, without labelling a head that had no label."""
    target = example.target.copy()
    for name, value in values.items():
        target[COLUMN[name]] = value
    return replace(example, text=text, target=target)


def _louder(example: Example, text: str, force: float) -> Example:
    anger = example["anger"]
    if example["valence"] < 0.15:
        anger += force * (1 - anger) * min(1.0, 0.35 + 3 * anger) * 0.7
    arousal = min(1.7, example["arousal"] + force * 1.1)
    valence = max(-1.8, min(1.8, example["valence"] * (1 + force / 2)))
    return _moved(example, text, anger=anger, arousal=arousal, valence=valence)


def _with_picture(example: Example, rng: random.Random) -> Example:
    picture = rng.choice(_pictures())
    shown = picture.example
    if shown["hostility"] > 0.5 or example["threat"] > 0.3:
        return example
    # A laugh makes calm talk playful, and leaves an insult for the conversation to settle.
    playful = shown["playful"] * (0.9 if example["hostility"] < 0.3 else 0.5)
    valence = example["valence"] * 0.75 + shown["valence"] * 0.55
    if example["hostility"] > 0.5:
        valence = min(valence, example["valence"] / 2)
    implied = valence_labels(valence)
    emotion = f"emotion.{picture.emotion}"
    if picture.emotion != "neutral":
        implied |= {emotion: max(example[emotion], 0.6)}
        implied |= {"emotion.neutral": example["emotion.neutral"] * 0.35}
    return _moved(
        example,
        f"{example.text} {picture.symbol}",
        **implied,
        arousal=example["arousal"] * 0.8 + shown["arousal"] * 0.45,
        anger=1 - (1 - example["anger"] * (1 - playful / 2)) * (1 - shown["anger"] * 0.7),
        playful=max(example["playful"], playful),
    )


def _casual(text: str, rng: random.Random) -> str:
    words = re.sub(r"['’,]|\.$", "", text).split(" ")
    return " ".join(_SHORTHAND.get(w.lower(), w) if rng.random() < 0.4 else w for w in words)


def _typo(text: str, rng: random.Random) -> str:
    words = list(re.finditer(r"(?<!@)\b[a-z]{4,}", text))
    if not words:
        return text
    word = rng.choice(words)
    at = rng.randrange(word.start() + 1, word.end() - 1)
    slip = rng.choice([text[at + 1], text[at + 1] + text[at], "*" + text[at + 1]])
    return text[:at] + slip + text[at + 2 :]


def nonsense(rng: random.Random) -> str:
    """Return a harmless scrap that is no sentence: a nickname, a command, a stray word, markup."""
    syllables = (rng.choice("bcdfghjklmnprstvwxyz") + rng.choice("aeiou") for _ in range(3))
    word = "".join(syllables)[: rng.randint(3, 6)]
    form = rng.choice(_SCRAPS)
    return form.format(word, word.upper(), rng.randrange(100))


def laughing(example: Example, rng: random.Random) -> Example:
    """Add a laugh. Beside an insult it leaves open whether that is a joke."""
    form = rng.choice(["{0} {1}", "{0} {1}", "{1} {0}"])
    text = form.format(example.text.rstrip("."), rng.choice(_LAUGHS))
    playful = max(example["playful"], 0.9 if example["hostility"] < 0.3 else 0.6)
    laughed = _moved(example, text, playful=playful, anger=example["anger"] * 0.6)
    return _moved(laughed, text, valence=example["valence"] + 0.25, **{"emotion.amusement": 0.7})


def buried(example: Example, calm: list[str], rng: random.Random) -> Example:
    """Put an example among calm sentences, where it should be found all the same."""
    parts = [*rng.sample(calm, rng.choice([1, 1, 2, 3, 5, 7]))]
    parts.insert(rng.randint(0, len(parts)), example.text)
    text = rng.choice(["\n", "\n", " "]).join(parts)
    if len(text) > 460:
        return example
    weight = example.weight.copy()
    weight[VAD_COLUMNS] = weight[SENTIMENT_COLUMNS] = weight[EMOTION_COLUMNS] = 0
    return replace(example, text=text, weight=weight)


def chatty(example: Example, rng: random.Random) -> Example:
    """Apply a random few of chat's habits."""
    text = example.text.replace("[NAME]", rng.choice(_NAMES))
    if rng.random() < 0.2:
        text = _casual(text, rng)
    if rng.random() < 0.08:
        text = _typo(text, rng)
    example, roll = replace(example, text=text), rng.random()
    if len(text) < 120 and not text.isupper() and "!" not in text:
        if roll < 0.04:
            example = _louder(example, text.upper(), 0.45)
        elif roll < 0.08:
            example = _louder(example, text.rstrip(".") + "!!!", 0.35)
        elif roll < 0.095:
            example = _louder(example, text.upper().rstrip(".") + "!!!", 0.65)
        elif roll < 0.17:
            example = _with_picture(example, rng)
    if rng.random() < 0.04:
        example = replace(example, text=f"{example.text} {nonsense(rng)}")
    if rng.random() < 0.08:
        form = rng.choice(["@user {}", "@user {}", "@user: {}", "{} @user"])
        example = replace(example, text=form.format(example.text))
    return example
