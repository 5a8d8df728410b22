"""One server's recent blows, found by id, place or author."""

from collections import OrderedDict
from collections.abc import Iterator
from itertools import islice

from analysis.detection import tuning
from analysis.detection.blows import Blow
from analysis.messages import Reading

MOST_ATTACKS = 4000
MOST_GRUMBLES = 2000
MOST_NEARBY = 40


def _keys(reading: Reading) -> tuple[tuple[str, str], tuple[str, str]]:
    return ("place", reading.parent or reading.channel), ("author", reading.author)


def _is_attack(reading: Reading) -> bool:
    return max(reading.mood.hostility, reading.threat) >= tuning.CUE


class Ledger:
    """Keeps attacks for hours, and mere grumbling for minutes."""

    def __init__(self) -> None:
        self._attacks: OrderedDict[str, Blow] = OrderedDict()
        self._grumbles: OrderedDict[str, Blow] = OrderedDict()
        self._index: dict[tuple[str, str], dict[str, Blow]] = {}
        self._now = float("-inf")

    def __len__(self) -> int:
        return len(self._attacks) + len(self._grumbles)

    def get(self, message_id: str) -> Blow | None:
        """Find a message's blow."""
        return self._attacks.get(message_id) or self._grumbles.get(message_id)

    def add(self, blow: Blow) -> None:
        """Keep a new blow, or one that an edit has changed."""
        reading = blow.reading
        self._grumbles.pop(reading.id, None)
        is_attack = reading.id in self._attacks or _is_attack(reading)
        queue, most = (
            (self._attacks, MOST_ATTACKS) if is_attack else (self._grumbles, MOST_GRUMBLES)
        )
        queue[reading.id] = blow
        for key in _keys(reading):
            self._index.setdefault(key, {})[reading.id] = blow
        if len(queue) > most:
            self._drop_oldest(queue)

    def is_too_old(self, reading: Reading) -> bool:
        """Say whether a message's blow would already have been forgotten."""
        life = tuning.HORIZON if _is_attack(reading) else tuning.GRUMBLE_LIFE
        return self._now - reading.time > life

    def expire(self, now: float) -> None:
        """Forget what is too old to count."""
        self._now = max(self._now, now)
        for queue in self._attacks, self._grumbles:
            while queue and self.is_too_old(next(iter(queue.values())).reading):
                self._drop_oldest(queue)

    def halve(self) -> None:
        """Forget the older half, when memory is short."""
        for queue in self._attacks, self._grumbles:
            for _ in range((len(queue) + 1) // 2):
                self._drop_oldest(queue)

    def in_place(self, reading: Reading) -> Iterator[Blow]:
        """Yield the latest blows of a message's channel and its threads, newest first."""
        return self._latest(_keys(reading)[0])

    def by(self, author: str) -> Iterator[Blow]:
        """Yield a member's latest blows, newest first."""
        return self._latest(("author", author))

    def around(self, blow: Blow) -> list[Blow]:
        """Return the other blows that may belong to the same argument, oldest first."""
        reading = blow.reading
        others = [*self.in_place(reading), *self.by(reading.author), *self.by(blow.answers or "")]
        distinct = (other for other in dict.fromkeys(others[::-1]) if other is not blow)
        return sorted(distinct, key=lambda other: other.reading.time)

    def _latest(self, key: tuple[str, str]) -> Iterator[Blow]:
        return islice(reversed(self._index.get(key, {}).values()), MOST_NEARBY)

    def _drop_oldest(self, queue: OrderedDict[str, Blow]) -> None:
        message_id, blow = queue.popitem(last=False)
        for key in _keys(blow.reading):
            entries = self._index.get(key, {})
            entries.pop(message_id, None)
            if not entries:
                self._index.pop(key, None)
