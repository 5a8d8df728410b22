"""The detector's constants. docs/alerts.md gives the formula, and what each level measures."""

from dataclasses import dataclass
from enum import StrEnum


class Sensitivity(StrEnum):
    """How readily a server or channel raises an incident."""

    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"


@dataclass(frozen=True, slots=True)
class Limits:
    """What opens each kind of incident."""

    heat: float
    spiral: float
    threat: float


LIMITS = {
    Sensitivity.LOW: Limits(heat=3.1, spiral=3.6, threat=0.9),
    Sensitivity.NORMAL: Limits(heat=2.1, spiral=2.6, threat=0.8),
    Sensitivity.HIGH: Limits(heat=1.5, spiral=1.9, threat=0.65),
}

# A message's force grows from nothing to 1 between these hostilities.
HOSTILITY_FLOOR, HOSTILITY_FULL = 0.2, 0.85
AIM_FLOOR, AIM_FULL = 0.25, 0.65
SLUR_BONUS = 0.3
DRIFT_BONUS = 0.3
PLEA_BONUS = 0.3
LAUGHED_OFF = 0.15
JEST_DISCOUNT = 0.6
LAUGH = 0.4
CUE = 0.5
"""A playful, hate or plea score from here up is taken as true."""

# Venting and angry swearing add at most this to an attack's heat, and open nothing alone.
BACKGROUND_WEIGHT = 0.6
BACKGROUND_CAP = 0.9
CORROBORATION = 2.0
ANGER_FLOOR, ANGER_FULL = 0.3, 0.7

# How an earlier blow fades: half-lives in seconds, and in calm messages between the two.
FEUD_HALF_LIFE = 3 * 3600
QUARREL_HALF_LIFE = 3600
CROWD_HALF_LIFE = 300
OWN_CALM_HALF_LIFE = 10
CROWD_CALM_HALF_LIFE = 8
PACE_HALF_LIFE = 180
PACE_SHARE = 0.2
SAME_ARGUMENT = 0.3
REACTION_SECONDS = 300

SPIRAL_TENSION = 0.4

COOLS_AFTER = 600
CLOSES_AFTER = 1800
GRUMBLE_LIFE = 900
HORIZON = 6 * 3600
"""How long a blow is remembered, and so how long a closed incident can reopen."""
