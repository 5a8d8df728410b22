"""The real process, while Discord fails or a server changes under it."""

import asyncio

from tests.chats import CALM, FIGHT, WORSE
from tests.standin import world
from tests.standin.process import counted, prelude, value
from tests.standin.rest import Fault
from tests.standin.server import until


async def test_errors_and_silence_from_discord_never_double_a_card(discord, tmp_path):
    kinds = [(429, False), (500, True), (503, False), (503, True), (None, True)]
    servers = [discord.add_server() for _ in kinds]
    for server, (status, stored) in zip(servers, kinds, strict=True):
        path = f"/channels/{server.alerts}/messages"
        discord.faults.append(Fault("POST", path, status, times=1, stored=stored))
    async with discord.bot(tmp_path) as bot:
        for server in servers:
            await discord.set_up(server)
            await discord.fight(server)
        await until(lambda: f"{servers[-1].id} are delivered again" in bot.log)
        for server in servers:
            await discord.status_with(server, "0 alerts waiting")
    assert [len(discord.cards(server)) for server in servers] == [1] * len(kinds)
    assert not any(fault.times for fault in discord.faults)


async def test_alerts_wait_for_a_channel_or_permissions_and_a_deleted_card_returns(
    discord, tmp_path
):
    homeless, powerless = discord.add_server(), discord.add_server()

    async def grant(powers):
        powerless.powers = powers
        event = {"guild_id": str(powerless.id), "role": powerless.payload()["roles"][1]}
        await discord.emit(powerless, "GUILD_ROLE_UPDATE", event)

    async with discord.bot(tmp_path) as bot:
        for server in (homeless, powerless):
            await discord.set_up(server)
        await discord.emit(homeless, "CHANNEL_DELETE", homeless.channels.pop(homeless.alerts))
        await grant(0)
        for server, trouble in ((homeless, "no longer exists"), (powerless, "lacks View Channel")):
            await until(lambda trouble=trouble: trouble in bot.log)
            await discord.fight(server)
            status = await discord.status_with(server, "1 alert waiting")
            assert trouble in status
            assert "4 messages read" in status
        assert [r.path for r in discord.requests if r.path.startswith("/channels")] == []

        await grant(world.ADMINISTRATOR)
        homeless.add_alerts(discord.snowflake())
        await discord.emit(homeless, "CHANNEL_CREATE", homeless.channels[homeless.alerts])
        await discord.set_up(homeless)
        for server in (homeless, powerless):
            await discord.status_with(server, "All is well")
            await until(lambda server=server: discord.cards(server))

        discord.messages[homeless.alerts].clear()
        await discord.fight(homeless, WORSE)
        await until(lambda: discord.cards(homeless))
        assert "1 card deleted" in await discord.status(homeless)
    assert "is gone" in bot.log
    assert [len(discord.cards(server)) for server in (homeless, powerless)] == [1, 1]


async def test_a_refusal_that_lasts_is_tried_ever_less_often(discord, tmp_path):
    server = discord.add_server()
    path = f"/channels/{server.alerts}/messages"
    discord.faults.append(Fault("POST", path, 403, times=1000))
    async with discord.bot(tmp_path):
        await discord.set_up(server)
        await discord.fight(server)
        await discord.status_with(server, "Discord refused a card")
        for _ in range(20):
            await discord.fight(server, WORSE)
            await asyncio.sleep(0.1)
        await until(lambda: counted(tmp_path) == 84)
    assert sum(r.method == "POST" and r.path == path for r in discord.requests) <= 4


async def test_a_raid_is_shed_and_counted_while_another_server_gets_its_alert(discord, tmp_path):
    raided, other = discord.add_server(), discord.add_server()
    flood, text = 2500, " ".join(CALM * 3)
    async with discord.bot(tmp_path):
        for server in (raided, other):
            await discord.set_up(server)
        for number in range(flood):
            await discord.say(raided, 1000 + number, text)
        await discord.fight(other)
        await until(lambda: discord.cards(other))
        assert "faster than Simmer can read" in await discord.status(raided)
        accounted = "SELECT total(scored + unscored + shed) FROM days"
        await until(lambda: value(tmp_path, accounted) == flood + len(FIGHT))
        status = await discord.status(raided)
        assert "\n0 skipped" in await discord.status(other)
    read = counted(tmp_path) - len(FIGHT)
    assert read < flood
    assert f"{flood - read:,.0f} skipped under overload" in status


async def test_only_a_message_that_breaks_the_scorer_is_skipped(discord, tmp_path):
    server = discord.add_server()
    brittle = """
from dataclasses import replace
from models.scorer import FastScorer
score = FastScorer.score
def brittle(self, texts):
    if any("poison" in text for text in texts):
        raise ValueError(texts)
    return [
        replace(signals, anger=float("nan")) if "number" in text else signals
        for text, signals in zip(texts, score(self, texts))
    ]
FastScorer.score = brittle
"""
    async with discord.bot(tmp_path, **prelude(tmp_path, brittle)) as bot:
        await discord.set_up(server)
        await discord.fight(server, FIGHT[:2])
        await discord.say(server, 9, "this message is pure poison")
        await discord.say(server, 9, "and this one gives no number")
        await discord.fight(server, FIGHT[2:])
        await until(lambda: discord.cards(server))
        await discord.status_with(server, "6 messages read, 33% of them unscored")
    assert "Skipped a message" in bot.log
    assert "poison" not in bot.log


async def test_two_processes_serve_their_own_shards_and_share_no_folder(discord, tmp_path):
    servers = [discord.add_server(), discord.add_server()]
    folders = [tmp_path / "even", tmp_path / "odd"]
    for shard, folder in enumerate(folders):
        folder.mkdir()
        (folder / "config.toml").write_text(f"[shards]\ncount = 2\nids = [{shard}]")
    async with discord.bot(folders[0]), discord.bot(folders[1]):
        intruder = await discord.finished(folders[0])
        assert await intruder.ended() == 1
        assert "Another Simmer is using" in intruder.log
        for server, lines in zip(servers, (FIGHT, FIGHT + WORSE), strict=True):
            await discord.set_up(server)
            await discord.fight(server, lines)
            await discord.status_with(server, f"{len(lines)} messages read")
            await until(lambda server=server: discord.cards(server))
    assert [counted(folder) for folder in folders] == [4, 8]
    assert [len(discord.cards(server)) for server in servers] == [1, 1]
