"""A bounded queue in which servers take turns, so that one's raid delays no other."""

from collections import Counter, OrderedDict, deque
from dataclasses import dataclass

from analysis.messages import Message

SERVER_LOAD, TOTAL_LOAD, BATCH_LOAD = 3000, 12_000, 32
BACKED_UP = 8 * BATCH_LOAD
NEARLY_FULL = 0.8
CHARACTERS_A_LOAD = 150


@dataclass(frozen=True, slots=True)
class Arrival:
    """A message on its way to the scorer."""

    message: Message
    private: bool = False
    """That it is in a private thread."""
    edited: bool = False
    missed: bool = False
    """That it comes from history, to fill a gap."""

    @property
    def load(self) -> int:
        """Return its cost in time and memory, where an ordinary message is 1."""
        return 1 + len(self.message.text) // CHARACTERS_A_LOAD


class FairQueue:
    """When it is full, the busiest server loses its oldest message, and the loss is counted."""

    def __init__(self, server_load: int = SERVER_LOAD, total_load: int = TOTAL_LOAD) -> None:
        self._server_load, self._total_load = server_load, total_load
        self._lines: OrderedDict[str, deque[Arrival]] = OrderedDict()
        self._loads: dict[str, int] = {}
        self._total = 0
        self.shed: Counter[str] = Counter()

    @property
    def is_backed_up(self) -> bool:
        """Say whether scoring has fallen behind."""
        return self._total > BACKED_UP

    def waiting(self, server: str) -> int:
        """Count a server's messages in the queue."""
        return len(self._lines.get(server, ()))

    def turns_away(self, server: str) -> bool:
        """Say whether a server's line is as good as full, and if so count a message as shed."""
        if full := self._loads.get(server, 0) > self._server_load * NEARLY_FULL:
            self.shed[server] += 1
        return full

    def put(self, arrival: Arrival) -> None:
        """Add a message."""
        server = arrival.message.server
        self._lines.setdefault(server, deque()).append(arrival)
        self._loads[server] = self._loads.get(server, 0) + arrival.load
        self._total += arrival.load
        while self._loads.get(server, 0) > self._server_load:
            self.shed[self._pop(server).message.server] += 1
        while self._total > self._total_load:
            busiest = max(self._loads, key=self._loads.__getitem__)
            self.shed[self._pop(busiest).message.server] += 1

    def take(self, load: int = BATCH_LOAD) -> list[Arrival]:
        """Take a batch, a message from each server in turn."""
        batch = []
        while self._lines and load > 0:
            server = next(iter(self._lines))
            self._lines.move_to_end(server)
            batch.append(self._pop(server))
            load -= batch[-1].load
        return batch

    def _pop(self, server: str) -> Arrival:
        arrival = self._lines[server].popleft()
        self._loads[server] -= arrival.load
        self._total -= arrival.load
        if not self._lines[server]:
            del self._lines[server], self._loads[server]
        return arrival
