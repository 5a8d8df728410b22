"""The way of a live message: queue, scorer, detector, and one transaction a batch."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from analysis.detection import tuning
from analysis.detection.blows import gravity, is_blow
from analysis.detection.detector import Detector, track_keys
from analysis.detection.incidents import Incident
from analysis.detection.tracks import Baseline, TrackKey
from analysis.drift import WindowSize
from analysis.live.faults import log_fault
from analysis.live.queue import Arrival, FairQueue
from analysis.live.recent import Recent
from analysis.messages import Reading
from analysis.reading import Reader
from analysis.scoring import ScoringPool
from analysis.store import erasure
from analysis.store.database import StoreError
from analysis.store.readings import Place, Tally
from analysis.store.store import Batch, Store

log = logging.getLogger(__name__)

MOST_QUOTES, LONGEST_QUOTE = 5000, 400
GRAVER = 0.002
"""An edit must be worse by more than the store's rounding."""


class Pipeline:
    """Runs only while there is work. `on_change` hears of a server once its incidents are saved."""

    def __init__(
        self,
        store: Store,
        pool: ScoringPool,
        window: WindowSize,
        clock: Callable[[], float],
        on_change: Callable[[int], None],
    ) -> None:
        self.queue = FairQueue()
        self.problem: str | None = None
        """Why the last batch could not be saved."""
        self._store, self._window, self._clock, self._on_change = store, window, clock, on_change
        self._reader = Reader(pool)
        self._detector = Detector(lambda r: store.servers[r.server].sensitivity_for(r), window)
        # Its own thread, so that charts and commands never hold scoring up.
        self._thread = ThreadPoolExecutor(1, "reader")
        self._judging = asyncio.Lock()
        self._worker: asyncio.Task[None] | None = None
        self._unsaved: dict[tuple[str, str], Incident] = {}
        self._quotes: Recent[str, tuple[float, str]] = Recent(MOST_QUOTES)

    async def restore(self) -> None:
        """Carry on from where the last run stopped."""
        now, store = self._clock(), self._store
        for server in store.servers.known:
            readings = await store.readings.to_restore(server, now, self._window.seconds)
            incidents = await store.cases.to_restore(server, now - tuning.HORIZON)
            await self._load_baselines(readings)
            self._detector.restore(incidents, readings)

    def submit(self, arrival: Arrival) -> None:
        """Queue a message."""
        self.queue.put(arrival)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())

    async def idle(self, seconds: float) -> None:
        """Wait until all that was submitted has been judged, or the time is up."""
        if self._worker:
            await asyncio.wait([self._worker], timeout=seconds)

    async def close(self, seconds: float) -> None:
        """Finish the queue if that takes no longer than given, and stop."""
        await self.idle(seconds)
        if self._worker:
            async with self._judging:
                self._worker.cancel()
        self._thread.shutdown(wait=False)

    def quote(self, message: str) -> str | None:
        """Return the gravest wording of a recent hostile message. It is held in memory only."""
        return self._quotes[message][1] if message in self._quotes else None

    async def advance(self) -> None:
        """Let incidents cool and close by the clock, and save any that could not be saved."""
        async with self._judging:
            self._changed(self._detector.advance(self._clock()))
            if self._unsaved:
                await self._save(Batch(self._clock()))

    async def erase_member(self, server: int, member: int) -> int:
        """Forget a member's history, and count the messages. Open incidents stay as they are."""
        async with self._judging:
            self._detector.load_baseline(TrackKey(str(server), "member", str(member)), Baseline())
        return await erasure.erase_member(self._store.database, server, member)

    async def erase_history(self, server: int) -> None:
        """Stop keeping history for a server's members, and erase what there is."""
        async with self._judging:
            await self._store.servers.change(server, history=False)
        await erasure.erase_history(self._store.database, server)

    async def erase_server(self, server: int) -> None:
        """Forget all of a server."""
        async with self._judging:
            await self._store.servers.change(server, since=None, alert_channel=None)
            self._detector.forget_server(str(server))
            self._unsaved = {k: i for k, i in self._unsaved.items() if i.server != str(server)}
        await erasure.erase_server(self._store.database, server)
        self._store.servers.forget(server)

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while arrivals := self.queue.take():
            try:
                messages = [arrival.message for arrival in arrivals]
                readings = await loop.run_in_executor(self._thread, self._reader.read, messages)
                async with self._judging:
                    await self._save(await self._judge(arrivals, readings))
            except Exception as error:  # noqa: BLE001 (one batch must not stop the next)
                self.queue.shed.update(arrival.message.server for arrival in arrivals)
                log_fault(log, "to judge a batch", error)

    async def _load_baselines(self, readings: Iterable[Reading]) -> None:
        keys = {key for reading in readings for key in track_keys(reading)}
        if missing := [key for key in keys if self._detector.baseline(key) is None]:
            for key, baseline in (await self._store.baselines(missing)).items():
                self._detector.load_baseline(key, baseline)

    async def _judge(
        self, arrivals: Sequence[Arrival], readings: Sequence[Reading | None]
    ) -> Batch:
        scored = [reading for reading in readings if reading]
        known = await self._store.readings.known((r.server, r.id) for r in scored)
        await self._load_baselines(scored)
        batch = Batch(self._clock())
        for arrival, reading in zip(arrivals, readings, strict=True):
            m = arrival.message
            if self._store.servers[m.server].since is None:
                continue
            parent, last = int(m.parent) if m.parent else None, 0 if arrival.edited else int(m.id)
            batch.places.append(
                Place(int(m.server), int(m.channel), parent, arrival.private, last, m.time)
            )
            before = known.get((m.server, m.id))
            if not before and not arrival.edited:
                batch.tallies.append((m.server, Tally(int(bool(reading)), int(not reading))))
            if reading and (not before or gravity(reading) > gravity(before) + GRAVER):
                known[m.server, m.id] = reading
                self._observe(arrival, reading, before, batch)
        return batch

    def _observe(
        self, arrival: Arrival, reading: Reading, before: Reading | None, batch: Batch
    ) -> None:
        self._changed(self._detector.observe(reading))
        if is_blow(reading) and gravity(reading) > self._quotes.get(reading.id, (-1, ""))[0]:
            self._quotes[reading.id] = (gravity(reading), arrival.message.text[:LONGEST_QUOTE])
        if before or not arrival.edited:
            batch.counted.append((before, reading))
        keeps = self._store.servers.keeps_history
        kept = keeps(reading.server, reading.author)
        if kept:
            unnamed = reading.target and not keeps(reading.server, reading.target)
            batch.readings.append(replace(reading, target=None) if unnamed else reading)
        for key in track_keys(reading):
            baseline = self._detector.baseline(key)
            if baseline and baseline.count and (kept or key.scope != "member"):
                batch.baselines[key] = baseline

    def _changed(self, incidents: Iterable[Incident]) -> None:
        self._unsaved.update(((i.server, i.opened_by), i) for i in incidents)

    async def _save(self, batch: Batch) -> None:
        """Save a batch. If that fails its scores are lost, but its incidents are tried again."""
        shed = self.queue.shed.copy()
        watched = (server for server in shed if self._store.servers[server].since is not None)
        batch.tallies += [(server, Tally(shed=shed[server])) for server in watched]
        batch.incidents = list(self._unsaved.values())
        try:
            await self._store.save(batch)
        except StoreError as error:
            if self.problem != str(error):
                log_fault(log, "to save scores and alerts", error)
            self.problem = str(error)
            return
        self.problem = None
        self.queue.shed -= shed
        self._unsaved.clear()
        for server in {incident.server for incident in batch.incidents}:
            self._on_change(int(server))
