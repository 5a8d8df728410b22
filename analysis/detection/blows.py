"""What one message adds to a quarrel, and how much an earlier one still counts."""

import math
from dataclasses import dataclass

from analysis.detection import tuning
from analysis.messages import Mood, Reading


def ramp(value: float, low: float, high: float) -> float:
    """Rise evenly from 0 at `low` to 1 at `high`."""
    return max(0.0, min(1.0, (value - low) / (high - low)))


def is_blow(reading: Reading) -> bool:
    """Say whether a message is hostile or angry enough for the detector to remember."""
    mood = reading.mood
    return (
        mood.hostility > tuning.HOSTILITY_FLOOR
        or mood.anger > tuning.ANGER_FLOOR
        or reading.threat >= tuning.CUE
    )


def gravity(reading: Reading) -> float:
    """Rank the versions of an edited message: the gravest is the one that counts."""
    return reading.mood.hostility + reading.threat


@dataclass(slots=True, eq=False)
class Blow:
    """A hostile or angry message, with what was going on around it."""

    reading: Reading
    answers: str | None
    """Its target, or failing that whoever spoke last."""
    own_calm: int
    channel_calm: int
    shift: Mood
    """The author's latest messages, less their baseline."""
    tension: float
    one_to_one: bool = False
    """Nobody else was talking, so `answers` is more than a guess."""
    laughed_off: bool = False
    unwelcome: bool = False
    incident: str | None = None

    @property
    def _earnest(self) -> float:
        """Return how far it is meant, or is taken to be."""
        if self.reading.hate >= tuning.CUE:
            return 1 + tuning.SLUR_BONUS
        if self.unwelcome:
            return 1 + tuning.PLEA_BONUS
        if self.laughed_off:
            return tuning.LAUGHED_OFF
        return 1 - tuning.JEST_DISCOUNT * ramp(self.reading.playful, 0.3, 0.9)

    @property
    def _hostile(self) -> float:
        return ramp(self.reading.mood.hostility, tuning.HOSTILITY_FLOOR, tuning.HOSTILITY_FULL)

    @property
    def _aim(self) -> float:
        return ramp(
            max(self.reading.directed, self.reading.hate), tuning.AIM_FLOOR, tuning.AIM_FULL
        )

    @property
    def attack(self) -> float:
        """Return its force against someone present: about 1 for a plain insult."""
        drift = 1 + tuning.DRIFT_BONUS * ramp(self.tension, 0, 1)
        return self._hostile * self._aim * self._earnest * drift

    @property
    def background(self) -> float:
        """Return its force as venting or angry swearing."""
        angry = ramp(self.reading.mood.anger, tuning.ANGER_FLOOR, tuning.ANGER_FULL)
        unaimed = max(self._hostile, angry) - self._hostile * self._aim
        return tuning.BACKGROUND_WEIGHT * unaimed * self._earnest


def same_place(first: Reading, second: Reading) -> bool:
    """Say whether two messages share a channel, or one is in a thread of the other's."""
    return first.channel in (second.channel, second.parent) or first.parent == second.channel


def _half(amount: float, half_life: float) -> float:
    return float(0.5 ** (abs(amount) / half_life))


def link(earlier: Blow, blow: Blow) -> float:
    """Return how much of an earlier blow counts toward this one, from 0 to 1.

    Blows between the same people count for hours, wherever they fall. Strangers' blows fade with
    every calm message between them, so a busy channel is no hotter for being busy.
    """
    then, now = earlier.reading, blow.reading
    seconds = now.time - then.time
    together = same_place(then, now)
    same_author = then.author == now.author
    moved_on = 1.0
    if same_author:
        moved_on = _half(blow.own_calm - earlier.own_calm, tuning.OWN_CALM_HALF_LIFE)
    pace = 1 - tuning.PACE_SHARE * (1 - _half(seconds, tuning.PACE_HALF_LIFE))

    if now.target and then.target:
        people, others = {now.author, now.target}, {then.author, then.target}
        if people == others or (together and now.target == then.target):
            return pace * math.sqrt(moved_on) * _half(seconds, tuning.FEUD_HALF_LIFE)
        if not people & others:
            return 0.0
    same_pair = {then.author, earlier.answers} == {now.author, blow.answers}
    answering = now.target == then.author or then.target == now.author
    same_channel = then.channel == now.channel
    between = blow.channel_calm - earlier.channel_calm if same_channel else 0
    if (same_pair and not same_author) or answering or (together and same_author):
        moved_on *= _half(between, tuning.QUARREL_CALM_HALF_LIFE)
        return pace * moved_on * _half(seconds, tuning.QUARREL_HALF_LIFE)
    if not same_channel:
        return 0.0
    return _half(between, tuning.CROWD_CALM_HALF_LIFE) * _half(seconds, tuning.CROWD_HALF_LIFE)


def heat(blow: Blow, linked: list[tuple[Blow, float]]) -> float:
    """Add to a blow the earlier ones that it is linked to."""
    parts = [(blow, 1.0), *linked]
    forces = [b.attack * share for b, share in parts if b.attack >= tuning.FAINT] or [0.0]
    background = sum((b.attack + b.background) * share for b, share in parts) - sum(forces)
    # One misread line in a rant about a printer or a boss must not borrow the rant's heat.
    corroboration = tuning.CORROBORATION * (sum(forces) - max(forces))
    return sum(forces) + min(background, tuning.BACKGROUND_CAP, corroboration)
