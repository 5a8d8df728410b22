"""An incident joined to its log again: the user's own ids, names and the conversation."""

from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import groupby

from analysis.detection.incidents import Incident
from analysis.logs.chatlog import ChatLog, Line

BEFORE, AFTER = 3, 3
CONTEXT_SECONDS = 3600


def moment(time: float, form: str = "%Y-%m-%d %H:%M") -> str:
    """Write a time in UTC."""
    return datetime.fromtimestamp(time, UTC).strftime(form)


@dataclass(frozen=True, slots=True)
class Case:
    """An incident, as someone reading a log wants it."""

    log: ChatLog
    incident: Incident

    @property
    def channel(self) -> str:
        """Name the channel in which it opened."""
        return self.log.channels[self.incident.channel].label

    @property
    def title(self) -> str:
        """Say what it was, where and when."""
        incident = self.incident
        return (
            f"{incident.kind.capitalize()} in {self.channel}, "
            f"{moment(incident.opened_at)} ({incident.severity})"
        )

    @property
    def reason(self) -> str:
        """Explain it as the alert card would."""
        return self.incident.reason(self.log.name)

    @property
    def keys(self) -> set[str]:
        """Return the detector's ids of the messages that drove it."""
        return {self.incident.opened_by, *(evidence.id for evidence in self.incident.evidence)}

    def key_lines(self, count: int) -> list[Line]:
        """Return the messages that matter most."""
        return [self.log.line(evidence.id) for evidence in self.incident.key_messages(count)]

    def conversation(self) -> list[list[Line]]:
        """Return its messages with those around them, as unbroken stretches in order of time."""
        shown = {
            (near.channel, near.place): near
            for line in map(self.log.line, self.keys)
            for near in self.log.lines(line.channel, line.place - BEFORE, line.place + AFTER)
            if abs(near.time - line.time) <= CONTEXT_SECONDS
        }
        runs = groupby(enumerate(sorted(shown)), lambda pair: (pair[1][0], pair[1][1] - pair[0]))
        stretches = [[shown[where] for _, where in run] for _, run in runs]
        return sorted(stretches, key=lambda stretch: stretch[0].time)

    def as_dict(self) -> dict[str, object]:
        """Return the form that `simmer replay --json` prints."""
        incident, log = self.incident, self.log
        return {
            "kind": incident.kind,
            "channel": incident.channel,
            "opened_by": log.line(incident.opened_by).id,
            "participants": incident.participants,
            "attackers": incident.attackers,
            "targets": incident.targets,
            "severity": incident.severity,
            "opened_at": moment(incident.opened_at, "%Y-%m-%dT%H:%M:%SZ"),
            "last_at": moment(incident.last_at, "%Y-%m-%dT%H:%M:%SZ"),
            "reason": self.reason,
            "channel_name": log.channels[incident.channel].name,
            "names": {member: log.name(member) for member in incident.participants},
            "messages": [
                {"id": log.line(evidence.id).id, "channel": evidence.channel}
                for evidence in incident.evidence
            ],
        }
