from dataclasses import replace

from analysis.detection.tracks import Baseline, TrackKey
from analysis.detection.tuning import HORIZON
from analysis.messages import Mood
from analysis.store import erasure
from analysis.store.database import ROWS_A_STEP
from analysis.store.readings import DAY
from tests.stored import NOW, all_of, batch_of, open_store, reading


async def test_a_reading_comes_back_whole_but_only_a_blow_keeps_its_target(tmp_path):
    blow = replace(
        reading(target="6"),
        mood=Mood(1.5, 9.25, 6, 0.5, 0.9),
        emotion="anger",
        parent="9",
        threat=0.1,
        directed=0.2,
        playful=0.3,
        hate=0.4,
        plea=0.6,
    )
    calm = reading(target="6")
    async with open_store(tmp_path) as store:
        await store.save(batch_of(blow, calm))
        assert await all_of(store) == [blow, replace(calm, target=None)]


async def test_another_scorers_rows_and_baselines_are_not_compared(tmp_path):
    key, batch = TrackKey("1", "member", "5"), batch_of(reading())
    batch.baselines[key] = Baseline(count=20)
    async with open_store(tmp_path, "old") as store:
        await store.save(batch)
        assert await store.baselines([key]) == batch.baselines
    async with open_store(tmp_path, "new") as store:
        assert await store.baselines([key]) == {}
        assert await store.readings.of_member(1, 5, [2], (0, NOW + 1), 10) == []
        assert await store.readings.to_restore(1, NOW, 1800) == []
        assert [len(page) async for page in store.readings.pages(1, member=5)] == [1]


async def test_expiry_deletes_old_rows_and_forgets_targets(tmp_path):
    old = [reading(age=31 * DAY) for _ in range(2 * ROWS_A_STEP + 1)]
    blows = [reading(age=age, hostility=0.9, target="6") for age in (HORIZON + 1, 60)]
    async with open_store(tmp_path) as store:
        await store.save(batch_of(*old, *blows))
        await erasure.expire(store.database, 1, NOW, 30 * DAY, history=True)
        assert [kept.target for kept in await all_of(store)] == [None, "6"]
        assert await store.database.query("SELECT sum(messages) FROM hours") == [(2,)]


async def test_erasing_a_member_spares_others_and_empties_the_log(tmp_path):
    async with open_store(tmp_path) as store:
        aimed = reading(author=6, hostility=0.9, target="5")
        await store.save(batch_of(reading(), reading(server=3), aimed))
        assert await erasure.erase_member(store.database, 1, 5) == 1
        assert await all_of(store) == [replace(aimed, target=None)]
        assert len(await all_of(store, server=3)) == 1
        assert (tmp_path / "data" / "simmer.db-wal").stat().st_size == 0
        assert await store.database.run("PRAGMA secure_delete") == [(1,)]
