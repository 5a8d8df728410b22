"""The real `simmer run` process, against the loopback stand-in."""

import signal

import pytest

from tests.chats import CALM, FIGHT, WORSE
from tests.standin import world
from tests.standin.rest import Fault
from tests.standin.server import StandIn, until

PNG = b"\x89PNG"


@pytest.fixture
async def discord():
    async with StandIn() as stand_in:
        yield stand_in


async def fight(discord, server, lines=FIGHT):
    for turn, text in enumerate(lines):
        await discord.say(server, 5 + turn % 2, text, mention=6 - turn % 2)


async def test_from_set_up_to_a_card_and_reports(discord, tmp_path):
    server = discord.add_server()
    async with discord.bot(tmp_path) as bot:
        assert "watching" in (await discord.set_up(server)).body["embeds"][0]["title"]
        for text in CALM:
            await discord.say(server, 5, text)
        analysis = await discord.slash(server, "analyze", text="Hello there. I hate this!")
        mood = await discord.slash(server, "mood", author=5)
        assert analysis.files[0].startswith(PNG)
        assert mood.files[0].startswith(PNG)
        assert discord.cards(server) == []

        await fight(discord, server)
        (card,) = await until(lambda: discord.cards(server))
        assert f"/channels/{server.id}/{server.general}/" in str(card["embeds"])
        assert "yours" in (await discord.click(server, card, "Claim")).body["content"]
        await until(lambda: "claimed" in card["content"])
        bot.process.send_signal(signal.SIGTERM)
        assert await bot.ended() == 0

    assert len(discord.cards(server)) == 1
    assert f"oauth2/authorize?client_id={world.BOT}" in bot.log
    assert "ERROR" not in bot.log
    key = (tmp_path / "settings" / "database.key").read_text()
    for path in (bot.log_file, *(tmp_path / "data").iterdir()):
        for secret in (world.TOKEN, key, "idiot", "painting", "SQLite format"):
            assert secret.encode() not in path.read_bytes()


async def test_a_crash_while_posting_leaves_one_card_and_missed_chat_is_read(discord, tmp_path):
    server = discord.add_server()
    discord.faults.append(Fault("POST", f"/channels/{server.alerts}/messages", None, stored=True))
    async with discord.bot(tmp_path):
        await discord.set_up(server)
        await fight(discord, server)
        (card,) = await until(lambda: discord.cards(server))
    discord.nonces.clear()
    await fight(discord, server, WORSE)
    async with discord.bot(tmp_path):
        await until(lambda: "8 hostile messages" in card["embeds"][0]["description"])
    assert len(discord.cards(server)) == 1


async def test_errors_from_discord_delay_a_card_but_never_double_it(discord, tmp_path):
    server = discord.add_server()
    path = f"/channels/{server.alerts}/messages"
    discord.faults += [Fault("POST", path, 429), Fault("POST", path, 503, stored=True)]
    async with discord.bot(tmp_path) as bot:
        await discord.set_up(server)
        await fight(discord, server)
        await until(lambda: "delivered again" in bot.log)
    assert len(discord.cards(server)) == 1


@pytest.mark.parametrize(
    ("environment", "close_code", "config", "remedy"),
    [
        ({"DISCORD_TOKEN": ""}, None, "", "Set DISCORD_TOKEN"),
        ({"DISCORD_TOKEN": "wrong"}, None, "", "Reset Token"),
        ({}, 4004, "", "Reset Token"),
        ({}, 4014, "", "Turn on Message Content Intent"),
        ({}, None, "[storage]\nretention_day = 3", "retention_days"),
    ],
)
async def test_a_failed_start_ends_in_one_sentence(
    discord, tmp_path, environment, close_code, config, remedy
):
    discord.close_code = close_code
    (tmp_path / "config.toml").write_text(config)
    async with discord.bot(tmp_path, connected=False, **environment) as bot:
        assert await bot.ended() == 1
    assert remedy in bot.log.splitlines()[-1]
    assert "Traceback" not in bot.log


async def test_a_command_is_acknowledged_before_a_flood_has_been_scored(discord, tmp_path):
    server = discord.add_server()
    async with discord.bot(tmp_path):
        await discord.set_up(server)
        for number in range(3000):
            await discord.say(server, 10 + number % 50, " ".join(CALM[number % 4 :]))
        status = await discord.slash(server, "simmer status")
    assert "faster than Simmer can read" in status.body["embeds"][0]["description"]
