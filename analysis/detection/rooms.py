"""The last few turns in a channel: who spoke, who laughed and who asked for it to stop."""

from analysis.detection import tuning
from analysis.messages import Reading

MOST_TURNS = 12


class Room:
    """What a newcomer would see on opening a channel."""

    __slots__ = ("_laughs", "_pleas", "_turns")

    def __init__(self) -> None:
        self._turns: dict[str, tuple[str, float]] = {}
        self._laughs: dict[str, float] = {}
        self._pleas: dict[str, float] = {}

    def is_new(self, reading: Reading) -> bool:
        """Say whether a message is neither among the last turns nor from before them."""
        if len(self._turns) < MOST_TURNS:
            return reading.id not in self._turns
        return reading.id not in self._turns and reading.time >= next(iter(self._turns.values()))[1]

    def add(self, reading: Reading) -> None:
        """Record a turn."""
        author = reading.author
        self._turns[reading.id] = (author, reading.time)
        if reading.plea >= tuning.CUE:
            self._pleas[author] = reading.time
            self._laughs.pop(author, None)
        elif reading.playful >= tuning.LAUGH:
            self._laughs[author] = reading.time
            self._pleas.pop(author, None)
        elif reading.mood.anger >= tuning.ANGER_FULL:
            self._laughs.pop(author, None)
        for table in (self._turns, self._laughs, self._pleas):
            if len(table) > MOST_TURNS:
                del table[next(iter(table))]

    def last_speaker(self, reading: Reading) -> str | None:
        """Guess whom a message answers: the last other member to speak, if that was lately."""
        for author, time in reversed(self._turns.values()):
            if author != reading.author:
                return author if reading.time - time <= tuning.QUARREL_HALF_LIFE else None
        return None

    def is_one_to_one(self, reading: Reading, other: str | None) -> bool:
        """Say whether only the author and one other member have spoken lately."""
        return all(
            author in (reading.author, other) or reading.time - time > tuning.REACTION_SECONDS
            for author, time in self._turns.values()
        )

    def both_laughing(self, reading: Reading, other: str | None) -> bool:
        """Say whether the author and the one that they answer have both just been joking."""
        return _lately(self._laughs, reading.author, reading) and _lately(
            self._laughs, other, reading
        )

    def asked_to_stop(self, reading: Reading, other: str | None) -> bool:
        """Say whether the one that the author answers has just asked for it to stop."""
        return _lately(self._pleas, other, reading)


def _lately(times: dict[str, float], member: str | None, reading: Reading) -> bool:
    return member in times and reading.time - times[member] <= tuning.REACTION_SECONDS
