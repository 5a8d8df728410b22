"""Public texts that a model has labelled with a kind and an anger level.

The labels are kept by a hash of their text, so the repository holds none of the public data.
"""

import hashlib
from pathlib import Path

from models.training.examples import Example
from models.training.kinds import of_kind
from models.training.public import PublicData, text_key

LABELS_FILE = Path(__file__).with_name("labels.txt")
SETS = (
    "civil_toxic_spans", "cmv_name_calling", "convabuse", "github_derailment", "github_incivility",
    "gitter_docker", "goemotions", "irc", "jigsaw_wiki_sample", "paradetox", "surge_toxicity",
    "toxichat", "wiki_context_toxicity", "xed_en",
)  # fmt: skip


def fingerprint(text: str) -> str:
    """Return the hash under which a text's label is kept."""
    return hashlib.sha256(text_key(text).encode()).hexdigest()[:10]


def labelled_examples(public: PublicData) -> list[Example]:
    """Join the labels to the whole texts and passages of the public sets."""
    labels = dict(line.split() for line in LABELS_FILE.read_text().splitlines())
    examples = []
    for name in SETS:
        for text in [row["text"] for row in public.rows(name)] + public.passages(name):
            if label := labels.pop(fingerprint(text), None):
                examples.append(of_kind(text, label[0], label[1]))
    return examples
