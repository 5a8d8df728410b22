"""Model-written examples of what the public labels lack or get wrong.

A line is a kind's letter, then digits for anger (0-9) and for valence, arousal and dominance (1-9),
a space and the text.
"""

import random
import re
import tomllib
from pathlib import Path

from models.training.examples import Example, valence_labels
from models.training.kinds import of_kind

FOLDER = Path(__file__).parent
_SLOT = re.compile(r"(\b[Aa] )?\{(\w+)\}")


def feeling_labels(valence: str, arousal: str) -> dict[str, float]:
    """Put the 1-9 digits into EmoBank's units. Ordinary talk is written with an arousal of 4."""
    return {**valence_labels((int(valence) - 5) * 0.38), "arousal": (int(arousal) - 4.3) * 0.25}


def _fill(text: str, slots: dict[str, list[str]], rng: random.Random) -> str:
    member, group = rng.choice(slots["identities"]).split("/")
    slur, slurs = rng.choice(slots["slurs"]).split("/")
    chosen = {"member": member, "group": group, "slur": slur, "slurs": slurs}

    def filler(slot: re.Match[str]) -> str:
        word = chosen.get(slot[2]) or rng.choice(slots[slot[2]])
        article = "an " if word[0] in "aeioAI" else "a "
        return article + word if slot[1] else word

    return _SLOT.sub(filler, text)


def written_examples(rng: random.Random, files: str = "*.txt") -> list[Example]:
    """Return every line of some files, with its slots filled anew."""
    slots = tomllib.loads((FOLDER / "slots.toml").read_text("utf-8"))
    examples = []
    for path in sorted(FOLDER.glob(files)):
        for line in path.read_text("utf-8").splitlines():
            (kind, anger, valence, arousal, dominance), text = list(line[:5]), line[6:]
            example = of_kind(_fill(text.replace("\\n", "\n"), slots, rng), kind, anger)
            feeling = {**feeling_labels(valence, arousal), "dominance": (int(dominance) - 5) * 0.17}
            examples.append(example.labelled(feeling, 0.4))
    return examples
