"""The real process, with a database that is full, locked, wrong, old or restored."""

import json
import resource
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from models.scorer import DESCRIPTION_FILE, SHIPPED
from tests.chats import CALM, FIGHT, WORSE
from tests.standin.process import counted, database, prelude, value
from tests.standin.server import until


@contextmanager
def locked(folder, _):
    with database(folder) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full(folder, bot):
    """Let the kernel refuse to grow the write-ahead log."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux")
    size = (folder / "data" / "simmer.db-wal").stat().st_size
    before = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (size, before[1]))
    yield
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(("trouble", "told"), [(locked, "has it locked"), (full, "disk is full")])
async def test_scores_and_alerts_outlast_an_unwritable_database(discord, tmp_path, trouble, told):
    server = discord.add_server()
    async with discord.bot(tmp_path) as bot:
        await discord.set_up(server)
        await discord.say(server, 9, CALM[0])
        await until(lambda: counted(tmp_path))
        with trouble(tmp_path, bot):
            await discord.fight(server, CALM + FIGHT)
            await discord.status_with(server, "cannot write to its database")
        await until(lambda: discord.cards(server))
        await discord.status_with(server, "All is well")
    assert told in bot.log
    assert value(tmp_path, "SELECT count(*) FROM readings") == counted(tmp_path) == 11
    assert value(tmp_path, "PRAGMA integrity_check") == "ok"


async def refused(discord, folder, told, **environment):
    before = (folder / "data" / "simmer.db").read_bytes()
    bot = await discord.finished(folder, **environment)
    assert await bot.ended() == 1
    (line,) = bot.log.splitlines()
    assert told in line
    assert (folder / "data" / "simmer.db").read_bytes() == before


async def with_a_card(discord, folder):
    server = discord.add_server()
    async with discord.bot(folder) as bot:
        await discord.set_up(server)
        for text in CALM * 4:
            await discord.say(server, 9, text)
        await discord.fight(server)
        await until(lambda: discord.cards(server))
        bot.process.send_signal(signal.SIGTERM)
        await bot.ended()
    return server


async def test_a_wrong_or_lost_key_and_a_newer_file_are_refused_untouched(discord, tmp_path):
    await with_a_card(discord, tmp_path)
    await refused(discord, tmp_path, "the key is wrong", SIMMER_DB_KEY="another key")
    await refused(discord, tmp_path, "is missing", SIMMER_CONFIG_DIR=str(tmp_path / "empty"))
    assert not (tmp_path / "empty").exists()
    with database(tmp_path) as connection:
        connection.execute("PRAGMA user_version = 999")
    await refused(discord, tmp_path, "newer version")


def upgrade(folder, sql):
    (folder / "next.sql").write_text(sql)
    code = (
        "from analysis.store.database import MIGRATIONS, Path; MIGRATIONS.append(Path('next.sql'))"
    )
    return prelude(folder, code)


async def test_an_upgrade_fails_harmlessly_or_keeps_cards_and_starts_baselines_anew(
    discord, tmp_path
):
    server = await with_a_card(discord, tmp_path)
    broken = upgrade(tmp_path, "DROP TABLE readings; SELECT * FROM nowhere;")
    await refused(discord, tmp_path, "it is as it was", **broken)

    weights = shutil.copytree(SHIPPED, tmp_path / "angrier")
    description = json.loads((weights / DESCRIPTION_FILE).read_text())
    description["name"] = "angrier"
    description["columns"]["valence"][1] -= 1
    (weights / DESCRIPTION_FILE).write_text(json.dumps(description))
    (tmp_path / "config.toml").write_text('[scorer]\nmodel = "angrier"')
    async with discord.bot(tmp_path, **upgrade(tmp_path, "CREATE TABLE more (x);")):
        (card,) = discord.cards(server)
        assert "yours" in (await discord.click(server, card, "Claim")).body["content"]
        for text in CALM * 4:
            await discord.say(server, 9, text)
        await discord.fight(server, WORSE)
        await until(lambda: "8 hostile messages" in card["embeds"][0]["description"])
        (report,) = (await discord.slash(server, "mood", author=9)).body["embeds"]
    shift = float(report["fields"][2]["value"].split()[1].rstrip(","))
    assert abs(shift) < 0.5
    assert len(discord.cards(server)) == 1


async def test_a_backup_taken_under_load_restores_as_the_manual_says(discord, tmp_path):
    server = await with_a_card(discord, tmp_path)
    sent = counted(tmp_path)
    async with discord.bot(tmp_path):
        async with discord.bot(tmp_path, "backup", connected=False) as backup:
            while not backup.has_ended and sent < 400:
                await discord.say(server, 9, CALM[0])
                sent += 1
                await until(lambda sent=sent: counted(tmp_path) == sent)
            assert await backup.ended() == 0
        again = await discord.finished(tmp_path, "backup", backup.output.strip())
    copy = Path(backup.output.strip())
    assert "Keep the key too" in backup.log
    assert "already exists" in again.log
    assert b"readings" not in copy.read_bytes()
    assert copy.stat().st_mode & 0o777 == 0o600

    (tmp_path / "data").rename(tmp_path / "data.old")
    (tmp_path / "data").mkdir()
    shutil.copy(copy, tmp_path / "data" / "simmer.db")
    assert counted(tmp_path) == value(tmp_path, "SELECT count(*) FROM readings") >= 28
    async with discord.bot(tmp_path):
        (card,) = discord.cards(server)
        assert "yours" in (await discord.click(server, card, "Claim")).body["content"]
        await discord.status_with(server, f"{sent:.0f} messages read")


async def test_a_backup_of_nothing_makes_no_database_and_no_key(discord, tmp_path):
    backup = await discord.finished(tmp_path, "backup")
    assert await backup.ended() == 1
    assert "There is no database" in backup.log
    assert {path.suffix for path in tmp_path.iterdir()} == {".log", ".out"}
