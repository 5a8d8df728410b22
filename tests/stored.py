"""Readings and batches for the store's tests."""

from itertools import count

from analysis.messages import Mood, Reading
from analysis.store.readings import first_id
from analysis.store.store import Batch, Store

NOW = 1_800_000_000.0
_serial = count()


def open_store(folder, scorer="test"):
    return Store.open(folder / "data", folder / "settings", scorer)


def reading(author=5, age=0.0, hostility=0.0, server=1, target=None):
    time = NOW - age
    id_ = str(first_id(time) + next(_serial))
    mood = Mood(hostility=hostility)
    return Reading(id_, str(server), "2", str(author), time, mood, target=target)


def batch_of(*readings):
    return Batch(NOW, list(readings), [(None, reading) for reading in readings])


async def all_of(store, server=1):
    return [reading async for page in store.readings.pages(server) for reading in page]
