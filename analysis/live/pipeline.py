"""The way of a live message: queue, scorer, detector, and one transaction a batch."""

import asyncio
import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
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
from analysis.messages import Message, Reading
from analysis.reading import Reader
from analysis.scoring import ScoringPool
from analysis.store import erasure
from analysis.store.database import StoreError
from analysis.store.gaps import Gap
from analysis.store.readings import Place, Tally
from analysis.store.store import Batch, Store

log = logging.getLogger(__name__)

MOST_QUOTES, LONGEST_QUOTE = 5000, 400
MOST_UNSAVED = 5000
"""How many messages' scores wait in memory for a database that cannot be written."""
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
        self._batch = Batch(clock())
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
        await self._save_what_waits()
        self._thread.shutdown(wait=False)

    def quote(self, message: str) -> str | None:
        """Return the gravest wording of a recent hostile message. It is held in memory only."""
        return self._quotes[message][1] if message in self._quotes else None

    async def advance(self) -> None:
        """Let incidents cool and close by the clock, and save whatever could not be saved."""
        async with self._judging:
            self._changed(self._detector.advance(self._clock()))
        # Shutting down must not cut a save short, or its batch could be lost or saved twice.
        await asyncio.shield(self._save_what_waits())

    async def open_gaps(self, gaps: Iterable[tuple[Gap, Place]]) -> None:
        """Note missed stretches, each with its channel's mark moved past it, in the next batch."""
        async with self._judging:
            for gap, place in gaps:
                self._batch.gaps.opened.append(gap)
                self._batch.places.append(place)

    async def end_gaps(self, last_queued: Mapping[Gap, int]) -> None:
        """Let each gap close once a message has been judged; 0 closes it now."""
        async with self._judging:
            self._batch.gaps.ending += last_queued.items()

    async def erase_member(self, server: int, member: int) -> int:
        """Forget a member's history, and count the messages. Open incidents stay as they are."""
        async with self._judging:
            await self._save()
            self._detector.load_baseline(TrackKey(str(server), "member", str(member)), Baseline())
        return await erasure.erase_member(self._store.database, server, member)

    async def erase_history(self, server: int) -> None:
        """Stop keeping history for a server's members, and erase what there is."""
        async with self._judging:
            await self._save()
            await self._store.servers.change(server, history=False)
        await erasure.erase_history(self._store.database, server)

    async def erase_server(self, server: int) -> None:
        """Forget all of a server."""
        async with self._judging:
            await self._save()
            await self._store.servers.change(server, since=None, alert_channel=None)
            self._detector.forget_server(str(server))
        await erasure.erase_server(self._store.database, server)
        self._store.servers.forget(server)

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while arrivals := self.queue.take():
            try:
                messages = [arrival.message for arrival in arrivals]
                read = await loop.run_in_executor(self._thread, self._read, messages)
                async with self._judging:
                    await self._judge(arrivals, read)
                    # A locked file makes each try wait, so `advance` alone tries again.
                    if not self.problem:
                        with suppress(StoreError):
                            await self._save()
            except Exception as error:  # noqa: BLE001 (one batch must not stop the next)
                self.queue.shed.update(arrival.message.server for arrival in arrivals)
                log_fault(log, "to judge a batch", error)

    def _read(self, messages: Sequence[Message]) -> list[tuple[Reading | None, str]]:
        """Score a batch. A message that fails, or whose scores are no numbers, is unscored."""
        try:
            read = self._reader.read_with_words(messages)
        except Exception as error:  # noqa: BLE001 (whatever one does, the rest are scored)
            if len(messages) > 1:
                return [self._read([message])[0] for message in messages]
            log.warning("Skipped a message that could not be read (%s)", type(error).__name__)
            return [(None, "")]
        return [(r if r and _is_finite(r) else None, words) for r, words in read]

    async def _load_baselines(self, readings: Iterable[Reading]) -> None:
        keys = {key for reading in readings for key in track_keys(reading)}
        if missing := [key for key in keys if self._detector.baseline(key) is None]:
            for key, baseline in (await self._store.baselines(missing)).items():
                self._detector.load_baseline(key, baseline)

    async def _judge(
        self, arrivals: Sequence[Arrival], read: Sequence[tuple[Reading | None, str]]
    ) -> None:
        scored = [reading for reading, _ in read if reading]
        known = await self._store.readings.known((r.server, r.id) for r in scored)
        known.update(((r.server, r.id), r) for r in self._batch.readings)
        await self._load_baselines(scored)
        batch = self._batch
        if len(batch.places) >= MOST_UNSAVED and self.problem:
            # They still count toward incidents, but their scores are let go.
            batch = Batch(batch.time)
            self.queue.shed.update(arrival.message.server for arrival in arrivals)
        for arrival, (reading, words) in zip(arrivals, read, strict=True):
            m = arrival.message
            if self._store.servers[m.server].since is None:
                continue
            server, channel = int(m.server), int(m.channel)
            parent, last = int(m.parent) if m.parent else None, 0 if arrival.edited else int(m.id)
            batch.places.append(Place(server, channel, parent, arrival.private, last, m.time))
            if arrival.missed:
                batch.gaps.judged.append((server, channel, last))
            before = known.get((m.server, m.id))
            if not before and not arrival.edited:
                batch.tallies.append((m.server, Tally(int(bool(reading)), int(not reading))))
            if reading and (not before or gravity(reading) > gravity(before) + GRAVER):
                known[m.server, m.id] = reading
                self._keep_quote(reading, words)
                self._observe(arrival, reading, before, batch)

    def _keep_quote(self, reading: Reading, words: str) -> None:
        if is_blow(reading) and gravity(reading) > self._quotes.get(reading.id, (-1, ""))[0]:
            self._quotes[reading.id] = (gravity(reading), words[:LONGEST_QUOTE])

    def _observe(
        self, arrival: Arrival, reading: Reading, before: Reading | None, batch: Batch
    ) -> None:
        self._changed(self._detector.observe(reading))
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

    async def _save_what_waits(self) -> None:
        async with self._judging:
            if self._unsaved or self.problem or self._batch.gaps or self.queue.shed:
                with suppress(StoreError):
                    await self._save()

    async def _save(self) -> None:
        """Save all that waits. If the database cannot be written, it goes on waiting."""
        shed, waiting, now = self.queue.shed.copy(), self._batch, self._clock()
        watched = (server for server in shed if self._store.servers[server].since is not None)
        tallies = waiting.tallies + [(server, Tally(shed=shed[server])) for server in watched]
        batch = replace(waiting, time=now, tallies=tallies, incidents=list(self._unsaved.values()))
        self._batch = Batch(now)
        try:
            await self._store.save(batch)
        except StoreError as error:
            if self.problem != str(error):
                log_fault(log, "to save scores and alerts", error)
            self._batch, self.problem = waiting, str(error)
            raise
        self.queue.shed -= shed
        self._unsaved.clear()
        if self.problem:
            log.info("The database can be written again.")
        self.problem = None
        for server in {incident.server for incident in batch.incidents}:
            self._on_change(int(server))


def _is_finite(r: Reading) -> bool:
    return math.isfinite(sum(r.mood) + r.threat + r.directed + r.playful + r.hate + r.plea)
