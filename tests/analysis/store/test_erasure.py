"""Looks for erased rows as someone with the key would: by decrypting every page."""

import random
import shutil
import struct
import subprocess
from contextlib import closing

import pytest

from analysis.store import erasure
from analysis.store.backup import back_up
from analysis.store.database import connect
from analysis.store.keys import KEY_VARIABLE
from analysis.store.readings import DAY
from tests.stored import NOW, batch_of, open_store, reading

KEY, PAGE, BLOCK, RESERVED = "5a" * 32, 4096, 16, 80
ERASED, KEPT = 0x1122334455667788, 0x0102030405060708


@pytest.fixture(autouse=True)
def known_key(own_folders, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)


def decrypted(path):
    """SQLCipher's pages are AES-CBC, each followed by its IV, so they can be chained as one."""
    if not shutil.which("openssl"):
        pytest.skip("needs openssl")
    raw = path.read_bytes()
    pages = [raw[start : start + PAGE] for start in range(0, len(raw), PAGE)]
    chained = [page[-RESERVED:][:BLOCK] + page[:-RESERVED] for page in pages]
    # The first page begins with the salt, in place of a block.
    chained[0] = bytes(BLOCK) + chained[0][:BLOCK] + chained[0][2 * BLOCK :]
    command = ["openssl", "enc", "-d", "-aes-256-cbc", "-nopad", "-K", KEY, "-iv", "00" * BLOCK]
    plain = subprocess.run(command, input=b"".join(chained), capture_output=True, check=True).stdout
    step = len(chained[0])
    return [plain[start + BLOCK : start + step] for start in range(0, len(plain), step)]


def free_pages(pages):
    """Follow the free list, whose first trunk is named in the file's header."""
    trunk = int.from_bytes(pages[0][32:36])
    while trunk:
        yield (page := pages[trunk - 1])
        trunk, count = struct.unpack_from(">II", page)
        yield from (pages[leaf - 1] for leaf in struct.unpack_from(f">{count}I", page, 8))


def traces(pages, member=ERASED):
    return sum(page.count(member.to_bytes(8)) for page in pages)


@pytest.mark.parametrize("how", ["member", "server", "expiry"])
async def test_no_free_page_log_or_later_backup_keeps_a_trace(tmp_path, how):
    dice = random.Random(0)
    doomed = {"member": {}, "server": {"server": 3}, "expiry": {"age": 31 * DAY}}[how]
    async with open_store(tmp_path) as store:
        database = store.database
        for _ in range(100):
            others = (reading(KEPT + dice.randrange(50)) for _ in range(dice.randrange(60)))
            await store.save(batch_of(*others, *(reading(ERASED, **doomed) for _ in range(20))))
        await database.scrub()
        before = traces(decrypted(database.path))
        if how == "member":
            await erasure.erase_member(database, 1, ERASED)
        elif how == "server":
            await erasure.erase_server(database, 3)
        else:
            await erasure.expire(database, 1, NOW, 30 * DAY, history=True)
            await database.scrub()
        pages = decrypted(database.path)
        free = list(free_pages(pages))
        assert free
        assert traces(free) == 0
        assert (tmp_path / "data" / "simmer.db-wal").stat().st_size == 0
        # SQLite does not wipe the slack of a page in use when it moves rows out of that page.
        assert traces(pages) < before / 100
        back_up(tmp_path / "data", tmp_path / "settings", tmp_path / "backup.db")
        copy = decrypted(tmp_path / "backup.db")
        assert traces(copy) == 0 < traces(copy, KEPT)


async def test_a_running_backup_only_puts_the_scrub_off(tmp_path):
    async with open_store(tmp_path) as store:
        database = store.database
        await store.save(batch_of(reading()))
        with closing(connect(database.path, KEY)) as backup:
            backup.executescript("BEGIN; SELECT * FROM readings;")
            await erasure.erase_member(database, 1, 5)
            assert database.needs_scrub
        await database.scrub()
        assert not database.needs_scrub
        assert (tmp_path / "data" / "simmer.db-wal").stat().st_size == 0
