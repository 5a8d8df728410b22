"""Replays a log once, through a detector for each sensitivity asked for."""

from collections.abc import Iterable
from dataclasses import dataclass

from analysis.detection.detector import Detector
from analysis.detection.incidents import Incident
from analysis.detection.tuning import Sensitivity
from analysis.drift import WindowSize
from analysis.history.heat import Heat
from analysis.history.members import Members
from analysis.logs.chatlog import ChatLog
from analysis.logs.loading import Progress
from analysis.reading import Reader
from analysis.replay import Replay
from analysis.scoring import ScoringPool
from analysis.wording import counted

PROGRESS_EVERY = 64


@dataclass(frozen=True, slots=True)
class Review:
    """A log, and what came of it."""

    log: ChatLog
    scorer: str
    scored: int
    incidents: dict[Sensitivity, list[Incident]]
    heat: Heat

    @property
    def summary(self) -> str:
        """Say what was read."""
        counts, left_out = self.log.counts, self.log.left_out
        text = f"{counted(counts.total(), 'message')} in {counted(len(counts), 'channel')}"
        if unscored := max(0, counts.total() - self.scored):
            text += f", {unscored:,} with nothing to judge (such as pictures or other languages)"
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
        return f"{text}. Left out: {reasons}." if reasons else f"{text}."


def review_log(
    log: ChatLog,
    pool: ScoringPool,
    window: WindowSize,
    sensitivities: Iterable[Sensitivity] = Sensitivity,
    members: Members | None = None,
    progress: Progress = float,
) -> Review:
    """Run a log through the live bot's reader and detector. `members` keeps the scores."""
    replays = {level: Replay(Detector(level, window)) for level in sensitivities}
    heat, total, scored = Heat(*log.period), log.counts.total(), 0
    for done, (_, reading) in enumerate(Reader(pool).stream(log.messages())):
        if done % PROGRESS_EVERY == 0:
            progress(min(1.0, done / total))
        if reading is None:
            continue
        scored += 1
        heat.observe(reading)
        for replay in replays.values():
            replay.observe(reading)
        if members:
            members.add(reading)
    incidents = {level: replay.incidents for level, replay in replays.items()}
    return Review(log, pool.name, scored, incidents, heat)
