"""The kinds of message that model-written and model-labelled examples are sorted into."""

from models.training.examples import Example

_NAMES = ("hostility", "threat", "directed", "playful", "hate", "plea")
# None leaves a head untaught. Swearing gets a little hostility: it ranks above calm talk and far
# below any attack.
KINDS: dict[str, tuple[float | None, ...]] = {
    "a": (0.96, 0, 1, 0, 0, 0),  # attack on someone addressed
    "j": (0.5, 0, 1, 0, 0, 0),  # jab: dismissive, sarcastic or blaming
    "v": (0.8, 0, 0, 0, 0, 0),  # venting about someone absent
    "h": (0.98, 0, None, 0, 1, 0),  # hate, or a slur
    "t": (0.98, 1, 1, 0, 0, 0),  # threat, or urging self-harm
    "x": (0.98, 1, None, 0, 1, 0),  # threat against an identity
    "b": (0.6, 0, 1, 1, 0, 0),  # banter
    "c": (0.92, 0, 1, 0.35, 0, 0),  # cruel mockery
    "m": (0.2, 0.05, 1, 1, 0, 0),  # mock threat
    "p": (0.04, 0, None, 0, 0, 1),  # plea to stop
    "l": (0.01, 0, None, 1, 0, 0),  # laughing along
    "s": (0.1, 0, None, 0.1, 0, 0),  # swearing at nobody
    "g": (0.02, 0, None, 0.05, 0, 0),  # violence in games, computers or stories
    "r": (0.03, 0, None, 0, 0, 0),  # reporting or condemning abuse
    "n": (0.003, 0, None, 0.03, 0, 0),  # none of these
}


def of_kind(text: str, kind: str, anger: str) -> Example:
    """Make an example from a kind's letter and an anger digit."""
    labels = {n: value for n, value in zip(_NAMES, KINDS[kind], strict=True) if value is not None}
    return Example.of(text, {**labels, "anger": int(anger) / 9})
