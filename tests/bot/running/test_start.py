"""The real `simmer run` process, against the loopback stand-in."""

import signal

import pytest

from tests.chats import CALM
from tests.standin import world
from tests.standin.process import prelude
from tests.standin.server import until

PNG = b"\x89PNG"


async def test_from_set_up_to_a_card_and_reports(discord, tmp_path):
    server = discord.add_server()
    talkative = prelude(tmp_path, "import logging; logging.basicConfig(level=1)")
    async with discord.bot(tmp_path, **talkative) as bot:
        assert "watching" in (await discord.set_up(server)).body["embeds"][0]["title"]
        for text in CALM:
            await discord.say(server, 5, text)
        analysis = await discord.slash(server, "analyze", text="Hello there. I hate this!")
        mood = await discord.slash(server, "mood", author=5)
        assert analysis.files[0].startswith(PNG)
        assert mood.files[0].startswith(PNG)
        assert discord.cards(server) == []

        await discord.fight(server)
        (card,) = await until(lambda: discord.cards(server))
        assert f"/channels/{server.id}/{server.general}/" in str(card["embeds"])
        assert "yours" in (await discord.click(server, card, "Claim")).body["content"]
        await until(lambda: "claimed" in card["content"])
        bot.process.send_signal(signal.SIGTERM)
        assert await bot.ended() == 0

    assert len(discord.cards(server)) == 1
    assert f"oauth2/authorize?client_id={world.BOT}" in bot.log
    assert "ERROR" not in bot.log
    assert "DEBUG" in bot.log
    key = (tmp_path / "settings" / "database.key").read_text()
    for path in (bot.log_file, *(tmp_path / "data").iterdir()):
        for secret in (world.TOKEN, key, "idiot", "painting", "SQLite format"):
            assert secret.encode() not in path.read_bytes()


@pytest.mark.parametrize(
    ("environment", "close_code", "config", "remedy"),
    [
        ({"DISCORD_TOKEN": ""}, None, "", "Set DISCORD_TOKEN"),
        ({"DISCORD_TOKEN": "wrong"}, None, "", "Reset Token"),
        ({}, 4004, "", "Reset Token"),
        ({}, 4014, "", "Turn on Message Content Intent"),
        ({}, None, "[storage]\nretention_day = 3", "retention_days"),
        ({}, None, "[shards]\nids = [1]", "add `count`"),
        ({}, 4011, "[shards]\ncount = 1", "raise `count`"),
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


async def test_a_restart_loop_stops_short_of_losing_the_token(discord, tmp_path):
    discord.connections_left = 10
    async with discord.bot(tmp_path, connected=False) as bot:
        await until(lambda: "waits 60 minutes" in bot.log)
        bot.process.send_signal(signal.SIGTERM)
        assert await bot.ended() == 0
    assert not discord.sessions
