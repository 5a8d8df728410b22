"""The store as a whole, and the one transaction that saves a batch."""

import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from analysis.detection.incidents import Incident
from analysis.detection.tracks import Baseline, TrackKey
from analysis.messages import Mood, Reading
from analysis.store.cases import Cases
from analysis.store.database import DATABASE_FILE, Database
from analysis.store.gaps import GapChanges
from analysis.store.keys import find_key
from analysis.store.readings import DAY, Place, Readings, Tally
from analysis.store.servers import Servers


@dataclass(slots=True)
class Batch:
    """All that some messages changed."""

    time: float
    readings: list[Reading] = field(default_factory=list)
    counted: list[tuple[Reading | None, Reading]] = field(default_factory=list)
    """Each message as it was before, if it was known, and as it is now."""
    baselines: dict[TrackKey, Baseline] = field(default_factory=dict)
    incidents: list[Incident] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)
    tallies: list[tuple[str, Tally]] = field(default_factory=list)
    gaps: GapChanges = field(default_factory=GapChanges)


class Store:
    """The database, as one scorer sees it."""

    def __init__(self, database: Database, scorer: int) -> None:
        self.database = database
        self.servers = Servers(database)
        self.readings = Readings(database, scorer)
        self.cases = Cases(database)
        self._scorer = scorer

    @classmethod
    @asynccontextmanager
    async def open(cls, folder: Path, key_folder: Path, scorer: str) -> AsyncIterator[Self]:
        """Open or create the database in `folder`."""
        path = folder / DATABASE_FILE
        async with Database.open(path, find_key(key_folder, path)) as database:
            await database.run("INSERT OR IGNORE INTO scorers (name) VALUES (?)", (scorer,))
            ((number,),) = await database.run("SELECT id FROM scorers WHERE name = ?", (scorer,))
            store = cls(database, number)
            await store.servers.load()
            yield store

    async def save(self, batch: Batch) -> None:
        """Write a batch whole or not at all."""
        async with self.database.transaction() as write:
            await self.readings.save(write, batch.readings)
            await self.readings.add_to_hours(write, batch.counted)
            await self.cases.save(write, batch.incidents)
            await batch.gaps.save(write)
            await write(
                "REPLACE INTO baselines VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (*key, self._scorer, batch.time, baseline.count, *baseline.mood)
                    for key, baseline in batch.baselines.items()
                ],
            )
            await write(
                "INSERT INTO channels VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
                "SET last_message = max(last_message, excluded.last_message), "
                "last_at = max(last_at, excluded.last_at)",
                batch.places,
            )
            await write(
                "INSERT INTO days VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE "
                "SET scored = scored + excluded.scored, unscored = unscored + excluded.unscored, "
                "shed = shed + excluded.shed",
                [(server, int(batch.time // DAY), *tally) for server, tally in batch.tallies],
            )

    async def baselines(self, keys: Iterable[TrackKey]) -> dict[TrackKey, Baseline]:
        """Return the saved baselines among these."""
        rows = await self.database.run(
            "SELECT server, scope, id, count, valence, arousal, dominance, anger, hostility "
            "FROM baselines WHERE scorer = ? AND (server, scope, id) IN "
            "(SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?))",
            (self._scorer, json.dumps([(int(k.server), k.scope, int(k.id)) for k in keys])),
        )
        return {
            TrackKey(str(server), scope, str(owner)): Baseline(Mood(*mood), count)
            for server, scope, owner, count, *mood in rows
        }
