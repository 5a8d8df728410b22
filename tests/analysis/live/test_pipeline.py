from contextlib import asynccontextmanager

from analysis.detection.tracks import TrackKey
from analysis.drift import WindowSize
from analysis.live import pipeline as live
from analysis.live.pipeline import Pipeline
from analysis.live.queue import Arrival, FairQueue
from analysis.messages import Message
from analysis.store.readings import Tally
from tests.chats import CALM, FIGHT
from tests.stored import NOW, open_store, reading


@asynccontextmanager
async def running(folder, pool):
    async with open_store(folder, pool.name) as store:
        await store.servers.change(1, since=0)
        pipeline = Pipeline(store, pool, WindowSize(), lambda: NOW, lambda _: None)
        await pipeline.restore()
        yield store, pipeline
        await pipeline.close(60)


def messages(lines):
    return [Arrival(Message(reading().id, "1", "2", "5", NOW, line, "6")) for line in lines]


async def feed(pipeline, arrivals):
    for arrival in arrivals:
        pipeline.submit(arrival)
    await pipeline.idle(60)


async def test_repeated_events_count_once_even_after_a_restart(tmp_path, pool):
    chat = messages(CALM + FIGHT)
    for _ in range(2):
        async with running(tmp_path, pool) as (store, pipeline):
            await feed(pipeline, chat + chat)
            assert await store.readings.tally(1, NOW) == Tally(scored=10)
            (incident,) = await store.cases.to_restore(1, 0)
            assert incident.count == len(FIGHT)


async def test_a_fight_that_spans_a_restart_still_adds_up(tmp_path, pool):
    for line in FIGHT:
        async with running(tmp_path, pool) as (store, pipeline):
            await feed(pipeline, messages([line]))
            incidents = await store.cases.to_restore(1, 0)
    assert [incident.count for incident in incidents] == [len(FIGHT)]


async def test_baselines_carry_on_after_a_restart(tmp_path, pool):
    key, counts = TrackKey("1", "member", "5"), []
    for _ in range(2):
        async with running(tmp_path, pool) as (store, pipeline):
            await feed(pipeline, messages(CALM * 3))
            counts.append((await store.baselines([key]))[key].count)
    assert counts == [8, 26]


async def test_what_is_shed_is_counted(tmp_path, pool):
    async with running(tmp_path, pool) as (store, pipeline):
        pipeline.queue = FairQueue(server_load=4)
        await feed(pipeline, messages(CALM))
        assert await store.readings.tally(1, NOW) == Tally(scored=4, shed=2)


async def test_an_incident_outlasts_a_database_that_cannot_be_written(tmp_path, pool, caplog):
    async with running(tmp_path, pool) as (store, pipeline):
        await store.database.run("PRAGMA query_only = ON")
        await feed(pipeline, messages(FIGHT))
        assert "Cannot use the database" in pipeline.problem
        await store.database.run("PRAGMA query_only = OFF")
        await pipeline.advance()
        assert pipeline.problem is None
        assert len(await store.cases.due(1)) == 1
    assert "idiot" not in caplog.text


async def test_scores_that_wait_are_bounded_counted_and_erasable(tmp_path, pool, monkeypatch):
    monkeypatch.setattr(live, "MOST_UNSAVED", len(CALM))
    async with running(tmp_path, pool) as (store, pipeline):
        await store.database.run("PRAGMA query_only = ON")
        for lines in (CALM, FIGHT):
            await feed(pipeline, messages(lines))
        await store.database.run("PRAGMA query_only = OFF")
        assert await pipeline.erase_member(1, 5) == len(CALM)
        await pipeline.advance()
        assert await store.readings.count(1, 5) == 0
        assert await store.readings.tally(1, NOW) == Tally(scored=len(CALM), shed=len(FIGHT))
        assert len(await store.cases.due(1)) == 1


async def test_an_insult_split_over_messages_is_quoted_whole(tmp_path, pool):
    fragments = messages(["you are", "such a", "fucking idiot"])
    async with running(tmp_path, pool) as (_, pipeline):
        await feed(pipeline, fragments)
        assert pipeline.quote(fragments[-1].message.id) == "you are such a fucking idiot"
