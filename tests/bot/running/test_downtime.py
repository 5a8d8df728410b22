"""The real process is killed, stopped and cut off."""

import signal

from analysis.store.store import Store
from bot.discord.catch_up import MOST_OF_CHANNEL, MOST_SECONDS
from tests.chats import CALM, FIGHT, WORSE
from tests.standin.kills import LINK, survive
from tests.standin.process import counted, prelude, value
from tests.standin.rest import Fault
from tests.standin.server import until


async def test_kills_at_random_moments_lose_and_double_nothing(discord, tmp_path):
    expected, found = await survive(discord, tmp_path, kills=4)
    assert found == expected


async def test_a_crash_while_posting_leaves_one_card(discord, tmp_path):
    server = discord.add_server()
    discord.faults.append(Fault("POST", f"/channels/{server.alerts}/messages", None, stored=True))
    async with discord.bot(tmp_path):
        await discord.set_up(server)
        await discord.fight(server)
        (card,) = await until(lambda: discord.cards(server))
    discord.nonces.clear()
    await discord.fight(server, WORSE)
    async with discord.bot(tmp_path):
        await until(lambda: "8 hostile messages" in card["embeds"][0]["description"])
    assert len(discord.cards(server)) == 1


async def test_downtime_is_read_within_the_bounds_and_its_alert_is_late(discord, tmp_path):
    discord.snowflake.behind = MOST_SECONDS + 600
    server = discord.add_server()
    server.add_channel(1000, "busy")
    async with Store.open(tmp_path / "data", tmp_path / "settings", "none") as store:
        await store.servers.change(server.id, since=0, alert_channel=server.alerts)
    await discord.fight(server, first=20)
    discord.snowflake.behind = 1200
    await discord.fight(server)
    for _ in range(MOST_OF_CHANNEL + 50):
        await discord.say(server, 9, LINK, channel=1000)
    discord.snowflake.behind = 0
    discord.faults.append(Fault("GET", "/channels/1000/messages", 503))
    async with discord.bot(tmp_path) as bot:
        (card,) = await until(lambda: discord.cards(server))
        await discord.status_with(server, f"{MOST_OF_CHANNEL + len(FIGHT)} messages read")
    assert "late alert" in card["content"]
    assert "member20" not in card["content"]
    assert "That is the limit" in bot.log


async def test_a_crash_while_catching_up_skips_and_repeats_nothing(discord, tmp_path):
    server = discord.add_server()
    async with discord.bot(tmp_path):
        await discord.set_up(server)
    for number in range(300):
        await discord.say(server, 9, (*CALM, LINK)[number % 7])
    await discord.fight(server)

    discord.faults.append(Fault("GET", f"/channels/{server.general}/messages", None))
    async with discord.bot(tmp_path):
        await until(lambda: not discord.faults[0].times)
        await discord.say(server, 9, LINK)
        await until(lambda: counted(tmp_path) == 1)

    dies_midway = """
import os
from analysis.store.store import Store
save = Store.save
async def save_and_die(store, batch):
    await save(store, batch)
    if batch.gaps.judged:
        os._exit(9)
Store.save = save_and_die
"""
    await discord.finished(tmp_path, **prelude(tmp_path, dies_midway))
    assert 1 < counted(tmp_path) < 300

    async with discord.bot(tmp_path):
        await until(lambda: discord.cards(server))
        await until(lambda: not value(tmp_path, "SELECT count(*) FROM gaps"))
    assert counted(tmp_path) == 305


async def test_a_resumed_and_a_lost_session_count_each_message_once(discord, tmp_path):
    server = discord.add_server()
    async with discord.bot(tmp_path):
        await discord.set_up(server)
        first = set(discord.sessions)
        await discord.cut(resumable=True)
        for text in CALM:
            await discord.say(server, 9, text)
        await until(lambda: counted(tmp_path) == len(CALM))
        assert set(discord.sessions) == first

        await discord.cut(resumable=False)
        await discord.fight(server)
        await discord.say(server, 9, LINK)
        await until(lambda: discord.sessions)
        await discord.say(server, 9, LINK)
        await until(lambda: discord.cards(server))
        await discord.status_with(server, "12 messages read")
    assert value(tmp_path, "SELECT sum(messages) FROM hours") == len(CALM + FIGHT)


async def test_sigterm_finishes_what_was_taken(discord, tmp_path):
    server = discord.add_server()
    async with discord.bot(tmp_path) as bot:
        await discord.set_up(server)
        for number in range(300):
            await discord.say(server, 10 + number % 50, CALM[number % 6])
        await discord.fight(server)
        # The reply shows that the events before it have been taken in.
        await discord.status(server)
        bot.process.send_signal(signal.SIGTERM)
        assert await bot.ended() == 0
    assert counted(tmp_path) == 304
    assert len(discord.cards(server)) == 1
    assert bot.log.endswith("Stopped.\n")


async def test_sigterm_ends_a_process_whose_scorer_hangs(discord, tmp_path):
    server = discord.add_server()
    hangs = """
import time
from analysis.reading import Reader
Reader.read_with_words = lambda *_: time.sleep(3600)
"""
    async with discord.bot(tmp_path, **prelude(tmp_path, hangs)) as bot:
        await discord.set_up(server)
        await discord.fight(server)
        await discord.status(server)
        bot.process.send_signal(signal.SIGTERM)
        assert await bot.ended() == 0
    async with discord.bot(tmp_path):
        await until(lambda: discord.cards(server))
    assert counted(tmp_path) == len(FIGHT)
