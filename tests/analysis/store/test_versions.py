"""A database made by each schema version opens, with all that it held."""

import shutil
from pathlib import Path

import pytest

from analysis.store.database import DATABASE_FILE, MIGRATIONS
from analysis.store.keys import KEY_VARIABLE
from analysis.store.readings import Tally
from tests.analysis.store.versions.make import KEY, MEMBER
from tests.stored import NOW, all_of, batch_of, open_store, reading

SCHEMA = "SELECT sql FROM sqlite_schema ORDER BY name"


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_it_is_upgraded_to_the_schema_of_a_new_one(version, tmp_path, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    (tmp_path / "data").mkdir()
    made = Path(__file__).with_name("versions") / f"{version}.db"
    shutil.copy(made, tmp_path / "data" / DATABASE_FILE)
    async with open_store(tmp_path) as store, open_store(tmp_path / "new") as new:
        assert await store.database.run(SCHEMA) == await new.database.run(SCHEMA)
        assert [r.target for r in await all_of(store)] == ["6", "5"] * 3
        assert (await store.baselines([MEMBER]))[MEMBER].count == 20
        assert await store.readings.tally(1, NOW) == Tally(scored=6)
        assert (store.servers[1].alert_channel, store.servers[1].ignored) == (3, {4})
        assert store.servers.has_opted_out(1, 7)
        assert store.servers.slow_modes[2].applied == 30
        (due,) = await store.cases.due(1)
        case = await store.cases.get(1, due)
        assert (case.incident.count, case.card_message, case.actions[0].moderator) == (6, 9, 8)
        await store.save(batch_of(reading()))
        assert len(await all_of(store)) == 7
