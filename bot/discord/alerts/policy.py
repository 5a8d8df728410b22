"""When an incident deserves the moderators' attention again."""

from analysis.detection.incidents import HOT, Incident
from analysis.store.cases import Case
from analysis.store.servers import QUIET_SECONDS

PING_SECONDS = 600
FLOOD_THREATS, FLOOD_SECONDS = 5, 60
LATE_SECONDS = 120
FURTHER_RISE = 0.3
_GRACE = {"resolved": 60, "dismissed": QUIET_SECONDS}


def has_flared(case: Case, incident: Incident) -> bool:
    """Say whether a settled incident has gone on, past its last few words or its quiet hour."""
    if case.outcome is None or case.outcome_at is None:
        return False
    return (
        incident.threats > case.threats_seen
        or incident.last_at > case.outcome_at + _GRACE[case.outcome]
    )


def ping_reason(case: Case, incident: Incident, now: float, last_ping: float) -> str | None:
    """Say why the role should be pinged now, given when it last was in this server."""
    if incident.threats > case.threats_seen:
        # A raid's hundredth threat is no news, and a ping every few seconds gets a role muted.
        if case.threats_seen < FLOOD_THREATS or now - (case.pinged_at or 0) >= FLOOD_SECONDS:
            return "A message here reads as a threat."
        return None
    untended = case.claimed_by is None and case.outcome is None and case.pinged_at is None
    rising = incident.state == "open" and incident.peak >= max(HOT, case.first_peak + FURTHER_RISE)
    if case.posts and untended and rising and now - last_ping >= PING_SECONDS:
        return "This keeps rising, and nobody has claimed it."
    return None
