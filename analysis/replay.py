"""Runs recorded chat through the reader and detector that the live bot uses."""

from collections.abc import Iterable

from analysis.detection.detector import Detector
from analysis.detection.incidents import Incident
from analysis.messages import Reading


class Replay:
    """Collects the incidents that a detector raises, each as it last stood."""

    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self._incidents: dict[tuple[str, str], Incident] = {}

    def observe(self, reading: Reading) -> list[Incident]:
        """Feed one reading, and return the incidents that it changed."""
        changed = self.detector.observe(reading)
        self._incidents.update(((i.server, i.opened_by), i) for i in changed)
        return changed

    @property
    def incidents(self) -> list[Incident]:
        """Return the incidents so far, in the order of their opening."""
        return list(self._incidents.values())


def incidents_in(readings: Iterable[Reading | None], detector: Detector) -> list[Incident]:
    """Return the incidents that some readings raise."""
    replay = Replay(detector)
    for reading in readings:
        if reading:
            replay.observe(reading)
    return replay.incidents
