"""One server's recent blows, and the incidents that they add up to."""

from dataclasses import replace

from analysis.detection import tuning
from analysis.detection.blows import Blow, heat, link
from analysis.detection.incidents import ATTACKER_FORCE, Incident, Kind, State
from analysis.detection.ledger import Ledger
from analysis.detection.tuning import Limits
from analysis.messages import Reading

MOST_INCIDENTS = 1000
NOTABLE_FORCE = 0.3
"""A blow that adds less than this is not shown as evidence, and keeps no incident open."""
LAST_STRAW = 0.15
"""Yet one of this force may still tip earlier blows into an incident."""
REOPENING_SHARE = 0.7


def _state(incident: Incident, now: float) -> State:
    quiet = now - incident.last_at
    if quiet >= tuning.CLOSES_AFTER:
        return "closed"
    return "cooling" if quiet >= tuning.COOLS_AFTER else "open"


def _is_threat(blow: Blow, drivers: list[Blow], limits: Limits) -> bool:
    reading = blow.reading
    if reading.playful >= tuning.CUE and not blow.unwelcome:
        return False
    attacking = any(b.reading.author == reading.author and b.attack >= 1 for b in drivers)
    return reading.threat >= (tuning.THREAT_IN_A_QUARREL if attacking else limits.threat)


def _force(blow: Blow) -> float:
    return blow.attack + blow.background / 2


def _is_notable(blow: Blow) -> bool:
    return _force(blow) >= NOTABLE_FORCE


class Quarrels:
    """Decides which incident a blow opens or belongs to."""

    def __init__(self) -> None:
        self.blows = Ledger()
        self._incidents: dict[str, Incident] = {}
        self._next_change = float("inf")

    @property
    def is_empty(self) -> bool:
        """Say whether all has been forgotten."""
        return not self.blows and not self._incidents

    def adopt(self, incident: Incident) -> None:
        """Take up an incident, new or saved."""
        self._incidents.pop(incident.opened_by, None)
        self._incidents[incident.opened_by] = incident
        if len(self._incidents) > MOST_INCIDENTS:
            self._next_change = float("-inf")
        self._next_change = min(self._next_change, incident.last_at + tuning.COOLS_AFTER)
        for evidence in incident.evidence:
            if blow := self.blows.get(evidence.id):
                blow.incident = incident.opened_by

    def advance(self, now: float) -> list[Incident]:
        """Cool, close and forget by the clock."""
        self.blows.expire(now)
        if now < self._next_change:
            return []
        changed, self._next_change = [], float("inf")
        for key, incident in list(self._incidents.items()):
            crowded_out = len(self._incidents) > MOST_INCIDENTS
            state = "closed" if crowded_out else _state(incident, now)
            if state not in (incident.state, "open") and incident.state != "closed":
                self._incidents[key] = replace(
                    incident, state=state, revision=incident.revision + 1
                )
                changed.append(self._incidents[key])
            waits = {"open": tuning.COOLS_AFTER, "cooling": tuning.CLOSES_AFTER}
            due = incident.last_at + waits.get(self._incidents[key].state, tuning.HORIZON)
            if state == "closed" and (due <= now or crowded_out):
                del self._incidents[key]
            else:
                self._next_change = min(self._next_change, due)
        return changed

    def react(self, reading: Reading) -> Blow | None:
        """Let a laugh excuse, or a plea aggravate, the blows that it answers.

        Returns the latest blow that became worse.
        """
        pleads = reading.plea >= tuning.CUE
        if not pleads and reading.playful < tuning.LAUGH:
            return None
        worse = None
        for blow in self.blows.in_place(reading):
            then = blow.reading
            if (
                0 <= reading.time - then.time <= tuning.REACTION_SECONDS
                and then.channel == reading.channel
                and then.author != reading.author
                and blow.answers in (reading.author, None)
            ):
                if pleads and not blow.unwelcome and then.mood.hostility >= tuning.CUE:
                    blow.unwelcome, worse = True, worse or blow
                elif not pleads and not blow.incident:
                    blow.laughed_off = True
        return worse

    def judge(self, blow: Blow, limits: Limits, window_start: float) -> Incident | None:
        """Return the incident that a blow opens or changes, if any."""
        if blow.reading.threat < tuning.THREAT_IN_A_QUARREL and _force(blow) < LAST_STRAW:
            return None
        linked = [
            (earlier, share)
            for earlier in self.blows.around(blow)
            if (share := link(earlier, blow)) > self._weakest_link(earlier, blow)
        ]
        level = heat(blow, linked) / limits.heat
        drivers = [b for b, share in linked if share >= tuning.SAME_ARGUMENT and _is_notable(b)]
        threat = _is_threat(blow, drivers, limits)
        kind: Kind | None = "conflict" if level >= 1 else None
        if not kind and (run := self._spiral(blow, limits, window_start)):
            kind, drivers, level = "spiral", run, 1.0
        if threat:
            kind, level = "threat", max(level, 1.0)

        incident = self._related(blow, drivers)
        if incident is None:
            if kind is None:
                return None
            reading = blow.reading
            incident = Incident(
                reading.id, reading.server, reading.channel, kind, reading.time, blow.shift
            )
        elif not threat and not _is_notable(blow):
            return None
        elif incident.state == "closed":
            if kind is None and level < REOPENING_SHARE:
                return None
            incident = replace(incident, reopened=incident.reopened + 1)
        return self._grow(incident, blow, drivers, level, threat=threat)

    def _weakest_link(self, earlier: Blow, blow: Blow) -> float:
        """A newcomer joins other people's incident only by wading in while it is going on."""
        incident = self._incidents.get(earlier.incident or "")
        is_newcomer = incident and blow.reading.author not in incident.participants
        return tuning.WADING_IN if is_newcomer else 0.02

    def _spiral(self, blow: Blow, limits: Limits, window_start: float) -> list[Blow]:
        """Return the author's earlier blows, if their window has turned hostile in two places."""
        if blow.tension < tuning.SPIRAL_TENSION:
            return []
        own = reversed(list(self.blows.by(blow.reading.author)))
        run = [other for other in own if other.reading.time >= window_start and _is_notable(other)]
        channels = {other.reading.channel for other in run if other.attack >= ATTACKER_FORCE}
        force = heat(blow, [(other, 1.0) for other in run if other is not blow])
        if len(channels) < 2 or force < limits.spiral:
            return []
        return [other for other in run if other is not blow]

    def _related(self, blow: Blow, drivers: list[Blow]) -> Incident | None:
        """Find the incident of the same argument: by its blows, or else by its people."""
        for other in (blow, *reversed(drivers)):
            if other.incident in self._incidents:
                return self._incidents[other.incident]
        reading = blow.reading
        for incident in reversed(self._incidents.values()):
            if incident.state != "closed" and (
                reading.author in incident.attackers or reading.author in incident.targets
            ):
                nearby = reading.channel in incident.channels or reading.parent in incident.channels
                carries_on = reading.author in incident.attackers and blow.attack >= ATTACKER_FORCE
                if nearby or carries_on or blow.answers in incident.participants:
                    return incident
        return None

    def _grow(
        self, incident: Incident, blow: Blow, drivers: list[Blow], level: float, *, threat: bool
    ) -> Incident:
        fresh = [earlier for earlier in drivers if earlier.incident is None]
        total = sum(b.attack + b.background for b in (*fresh, blow)) or 1.0
        so_far, floor = 0.0, incident.evidence[-1].heat if incident.evidence else 0.0
        for earlier in fresh:
            so_far += earlier.attack + earlier.background
            incident = incident.including(earlier, max(floor, level * so_far / total))
            earlier.incident = incident.opened_by
        incident = incident.including(blow, level, threat=threat)
        incident = replace(incident, state="open", revision=incident.revision + 1)
        blow.incident = incident.opened_by
        self.adopt(incident)
        return incident
