from contextlib import closing

import pytest

from analysis.store import database
from analysis.store.keys import KEY_FILE, KEY_VARIABLE
from models.errors import SimmerError
from tests.stored import all_of, batch_of, open_store, reading


@pytest.fixture
async def path(tmp_path):
    """A closed database that holds one reading."""
    async with open_store(tmp_path) as store:
        await store.save(batch_of(reading()))
    return store.database.path


def direct(path):
    key = (path.parent.parent / "settings" / KEY_FILE).read_text()
    return closing(database.connect(path, key))


async def refused(path, remedy):
    before = path.read_bytes()
    with pytest.raises(SimmerError, match=remedy):
        async with open_store(path.parent.parent):
            pass
    assert path.read_bytes() == before


async def test_the_file_is_encrypted_with_an_owner_only_key_kept_elsewhere(path, tmp_path):
    assert b"readings" not in path.read_bytes()
    assert (tmp_path / "settings" / KEY_FILE).stat().st_mode & 0o777 == 0o600


async def test_the_key_can_move_from_its_file_to_the_environment(path, tmp_path, monkeypatch):
    key_file = tmp_path / "settings" / KEY_FILE
    monkeypatch.setenv(KEY_VARIABLE, key_file.read_text())
    key_file.unlink()
    async with open_store(tmp_path) as store:
        assert len(await all_of(store)) == 1


async def test_a_wrong_key_is_refused(path, monkeypatch, capfd):
    monkeypatch.setenv(KEY_VARIABLE, "it's not the key")
    await refused(path, "the key is wrong")
    assert capfd.readouterr().err == ""


async def test_a_lost_key_is_not_replaced(path, tmp_path):
    (tmp_path / "settings" / KEY_FILE).unlink()
    await refused(path, "is missing")
    assert list((tmp_path / "settings").iterdir()) == []


async def test_a_file_from_a_newer_version_is_refused(path):
    with direct(path) as connection:
        connection.execute("PRAGMA user_version = 999")
    await refused(path, "newer version")


async def test_a_failed_migration_leaves_the_database_as_it_was(path, tmp_path, monkeypatch):
    broken = tmp_path / "9999_broken.sql"
    broken.write_text("DROP TABLE readings; SELECT * FROM nowhere;")
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, broken])
    await refused(path, "nowhere")


async def test_a_second_process_on_one_folder_is_refused(tmp_path):
    async with open_store(tmp_path):
        with pytest.raises(SimmerError, match="Another Simmer"):
            async with open_store(tmp_path):
                pass


async def test_a_full_disk_saves_none_of_a_batch_and_then_recovers(tmp_path):
    async with open_store(tmp_path) as store:
        await store.database.run("PRAGMA max_page_count = 1")
        with pytest.raises(SimmerError, match="disk is full"):
            await store.save(batch_of(*(reading() for _ in range(500))))
        assert await all_of(store) == []
        await store.database.run("PRAGMA max_page_count = 100000")
        await store.save(batch_of(reading()))
        assert len(await all_of(store)) == 1
