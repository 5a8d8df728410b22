"""Brings the labels of different emotion classifiers and data sets together."""

from collections.abc import Collection, Mapping

from models.signals import FAMILY_OF

_OTHER_WORDS = {
    "anger": ("angry", "annoyed", "frustration", "rage"),
    "disgust": ("disgusted",),
    "fear": ("afraid", "anxiety", "fearful", "scared", "worry"),
    "joy": ("happiness", "happy", "joyful"),
    "neutral": ("no emotion", "no_emotion", "none"),
    "sadness": ("sad",),
    "surprise": ("surprised",),
}
_FAMILY_OF = {**FAMILY_OF, **{w: name for name, words in _OTHER_WORDS.items() for w in words}}
# Ekman's six count love as joy, and sets without disgust count it as anger.
_NEAREST = {"love": "joy", "disgust": "anger"}


def family(label: str) -> str:
    """Return the emotion family of a label, or the label itself if it has none."""
    return _FAMILY_OF.get(label.lower(), label)


def counterpart(label: str, targets: Collection[str]) -> str | None:
    """Return the target that a label stands for: itself, its family, or the nearest family."""
    by_family = {family(target): target for target in sorted(targets, reverse=True)}
    known: Mapping[str, str] = by_family | {target.lower(): target for target in targets}
    for name in (label.lower(), family(label), _NEAREST.get(family(label), "")):
        if name in known:
            return known[name]
    return None
