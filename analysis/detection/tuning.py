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


# At normal, two plain insults fall short. The threat score crowds near 1 for a real one.
LIMITS = {
    Sensitivity.LOW: Limits(heat=3.9, spiral=4.8, threat=0.997),
    Sensitivity.NORMAL: Limits(heat=2.75, spiral=3.5, threat=0.992),
    Sensitivity.HIGH: Limits(heat=2.0, spiral=2.7, threat=0.9),
}
THREAT_IN_A_QUARREL = 0.85
"""The threat score that is enough from a member who is already attacking."""

# Each pair is where a score starts to count, and where it counts in full.
HOSTILITY_FLOOR, HOSTILITY_FULL = 0.12, 0.68
AIM_FLOOR, AIM_FULL = 0.27, 0.45
ANGER_FLOOR, ANGER_FULL = 0.15, 0.7

SLUR_BONUS = 0.3
DRIFT_BONUS = 0.25
PLEA_BONUS = 0.3
LAUGHED_OFF = 0.15
JEST_DISCOUNT = 0.6
LAUGH = 0.38
"""The playful score from which a member counts as laughing along."""
CUE = 0.5
"""Any other score is taken as true from here up."""

# Venting and angry swearing add to attacks that corroborate each other, and open nothing alone.
BACKGROUND_WEIGHT = 0.55
BACKGROUND_CAP = 1.5
CORROBORATION = 2.2
FAINT = 0.4
"""An attack of less force is only background, or enough swearing would add up to a fight."""

# How an earlier blow fades: half-lives in seconds, and in calm messages between the two.
FEUD_HALF_LIFE = 3 * 3600
QUARREL_HALF_LIFE = 3600
CROWD_HALF_LIFE = 700
OWN_CALM_HALF_LIFE = 9
QUARREL_CALM_HALF_LIFE = 30
CROWD_CALM_HALF_LIFE = 10
PACE_HALF_LIFE = 180
PACE_SHARE = 0.06
SAME_ARGUMENT = 0.4
WADING_IN = 0.65
REACTION_SECONDS = 300

SPIRAL_TENSION = 0.4

COOLS_AFTER = 600
CLOSES_AFTER = 1800
GRUMBLE_LIFE = 900
HORIZON = 6 * 3600
"""How long an attack is remembered, and so how long a closed incident can reopen."""
