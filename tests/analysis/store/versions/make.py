"""Adds this schema version's database: `python -m tests.analysis.store.versions.make`.

Run it once for each new migration, and never change a file that it has made.
"""

import asyncio
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from analysis.detection.detector import Detector
from analysis.detection.tracks import Baseline, TrackKey
from analysis.replay import incidents_in
from analysis.store.cases import Action
from analysis.store.database import MIGRATIONS
from analysis.store.keys import KEY_VARIABLE
from analysis.store.readings import Place, Tally
from analysis.store.servers import SlowMode
from tests.stored import NOW, batch_of, open_store, reading

KEY = "0123456789abcdef" * 4
MEMBER = TrackKey("1", "member", "5")


async def make(folder):
    fight = [
        replace(reading(5 + n % 2, 60 - n, 0.99, target=str(6 - n % 2)), directed=0.99)
        for n in range(6)
    ]
    batch = batch_of(*fight)
    batch.incidents = incidents_in(fight, Detector())
    batch.baselines[MEMBER] = Baseline(count=20)
    batch.places.append(Place(1, 2, None, False, int(fight[-1].id), NOW))
    batch.tallies.append(("1", Tally(scored=6)))
    async with open_store(folder) as store:
        await store.servers.change(1, since=0, alert_channel=3, ignored=frozenset({4}))
        await store.servers.set_opted_out(1, 7, opted_out=True)
        await store.servers.save_slow_mode(SlowMode(1, 2, 0, 30, NOW))
        await store.save(batch)
        case = await store.cases.get(1, int(batch.incidents[0].opened_by))
        await store.cases.act(case, Action(NOW, 8, "claimed"), claimed_by=8, card_message=9)
    return store.database.path


if __name__ == "__main__":
    os.environ[KEY_VARIABLE] = KEY
    target = Path(__file__).with_name(f"{len(MIGRATIONS)}.db")
    with tempfile.TemporaryDirectory() as scratch, target.open("xb") as file:
        file.write(asyncio.run(make(Path(scratch))).read_bytes())
