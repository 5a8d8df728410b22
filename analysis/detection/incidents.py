"""An incident: one argument, from the message that opens it until it has cooled."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, Self

from analysis.detection.blows import Blow
from analysis.detection.tuning import CUE
from analysis.messages import Mood

Kind = Literal["conflict", "spiral", "threat"]
State = Literal["open", "cooling", "closed"]
Severity = Literal["warm", "hot", "severe"]

_ID_LISTS = ("channels", "attackers", "addressed", "partners")

MOST_EVIDENCE = 40
MOST_NAMED = 25
ATTACKER_FORCE = 0.55
HOT, SEVERE = 1.6, 2.8
"""Multiples of the heat that opens an incident."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """A message that drove an incident."""

    id: str
    channel: str
    author: str
    time: float
    force: float
    heat: float
    """The incident's heat after it, where 1 is the level that opens one."""
    threat: bool


def _with(known: tuple[str, ...], new: str | None) -> tuple[str, ...]:
    return known if new is None or new in known or len(known) >= MOST_NAMED else (*known, new)


def _span(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes <= 1:
        return "a minute"
    return f"{minutes} minutes" if minutes < 120 else f"{round(minutes / 60)} hours"


def _listed(names: list[str]) -> str:
    if len(names) > 4:
        names = [*names[:3], f"{len(names) - 3} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


@dataclass(frozen=True, slots=True)
class Incident:
    """A snapshot. The detector gives a new one, with a higher `revision`, at every change."""

    opened_by: str
    """The id of the message that opened it, which is also the incident's id within its server."""
    server: str
    channel: str
    kind: Kind
    opened_at: float
    shift: Mood
    """The opening author's latest messages, less their baseline."""
    revision: int = 0
    state: State = "open"
    channels: tuple[str, ...] = ()
    attackers: tuple[str, ...] = ()
    addressed: tuple[str, ...] = ()
    """Those whom an attack named or replied to, or who asked for it to stop."""
    partners: tuple[str, ...] = ()
    """Those who were the only other voice when an attack named nobody."""
    evidence: tuple[Evidence, ...] = ()
    """In order of time. A long incident keeps its start, its threats and its latest messages."""
    count: int = 0
    peak: float = 0.0
    threats: int = 0
    slurs: bool = False
    unwelcome: bool = False
    reopened: int = 0

    @property
    def targets(self) -> tuple[str, ...]:
        """Return those who are attacked and do not attack."""
        # Where several attack, whoever spoke before them is more likely a bystander.
        guessed = self.partners if len(self.attackers) == 1 and self.kind != "spiral" else ()
        return tuple(m for m in dict.fromkeys(self.addressed + guessed) if m not in self.attackers)

    @property
    def participants(self) -> tuple[str, ...]:
        """Return the attackers, then the targets."""
        return self.attackers + self.targets

    @property
    def last_at(self) -> float:
        """Return the time of its latest hostile message."""
        return max(self.opened_at, self.evidence[-1].time)

    @property
    def severity(self) -> Severity:
        """Return how bad it has been at its worst."""
        if self.threats or self.peak >= SEVERE:
            return "severe"
        return "hot" if self.peak >= HOT else "warm"

    def key_messages(self, count: int) -> list[Evidence]:
        """Pick the messages that matter most, in order of time."""
        ranked = sorted(
            self.evidence, key=lambda e: (e.threat, e.id == self.opened_by, e.force), reverse=True
        )
        return sorted(ranked[:count], key=self.evidence.index)

    def including(self, blow: Blow, heat: float, *, threat: bool = False) -> Self:
        """Add a blow, or raise the one of that id. Nothing is ever lowered."""
        reading, force = blow.reading, max(blow.attack, blow.background)
        before = next((e for e in self.evidence if e.id == reading.id), None)
        if before:
            force, heat = max(force, before.force), max(heat, before.heat)
            threat = threat or before.threat
        new = Evidence(
            reading.id, reading.channel, reading.author, reading.time, force, heat, threat
        )
        evidence = sorted(
            [*(e for e in self.evidence if e is not before), new], key=lambda e: e.time
        )
        if len(evidence) > MOST_EVIDENCE:
            middle = evidence[MOST_EVIDENCE // 4 : -1]
            evidence.remove(next((e for e in middle if not e.threat), middle[0]))
        attacks = threat or blow.attack >= ATTACKER_FORCE
        victim = blow.answers if attacks else None
        known = reading.target or blow.unwelcome
        return replace(
            self,
            channels=_with(self.channels, reading.channel),
            attackers=_with(self.attackers, reading.author) if attacks else self.attackers,
            addressed=_with(self.addressed, victim) if known else self.addressed,
            partners=_with(self.partners, victim) if blow.one_to_one else self.partners,
            evidence=tuple(evidence),
            count=self.count + (before is None),
            peak=max(self.peak, heat),
            threats=self.threats + (threat and not (before and before.threat)),
            slurs=self.slurs or reading.hate >= CUE,
            unwelcome=self.unwelcome or blow.unwelcome,
        )

    def reason(self, name: Callable[[str], str] = str) -> str:
        """Explain the incident in plain words. `name` shows a member's id."""
        attackers = _listed([name(member) for member in self.attackers]) or "Members"
        targets = _listed([name(member) for member in self.targets])
        at = f", aimed at {targets}" if targets else ""
        if self.threats == self.count == 1:
            return f"{attackers} sent what reads as a threat or an urging to self-harm{at}."
        span = _span(self.last_at - self.evidence[0].time)
        places = f" across {len(self.channels)} channels" if len(self.channels) > 1 else ""
        text = f"{attackers} sent {self.count} hostile messages in {span}{places}{at}"
        if self.shift.anger >= 0.1:
            text += (
                f"; against their usual tone, anger is up {self.shift.anger:.2f}"
                f" and valence {'down' if self.shift.valence <= 0 else 'up'}"
                f" {abs(self.shift.valence):.1f}"
            )
        notes = {
            "One reads as a threat.": self.threats == 1,
            f"{self.threats} read as threats.": self.threats > 1,
            "It includes a slur or an attack on an identity.": self.slurs,
            "Someone asked for it to stop.": self.unwelcome,
        }
        return " ".join([f"{text}.", *(note for note, holds in notes.items() if holds)])

    def to_json(self) -> dict[str, Any]:
        """Return the stored form."""
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Read the stored form."""
        parts: dict[str, Any] = {
            "shift": Mood(*stored["shift"]),
            "evidence": tuple(Evidence(**entry) for entry in stored["evidence"]),
            **{key: tuple(stored[key]) for key in _ID_LISTS},
        }
        return cls(**(stored | parts))
