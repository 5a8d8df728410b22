"""Checks and copies the database from outside, whether or not the bot is running."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from analysis.store.database import DATABASE_FILE, StoreError, connect, explained
from analysis.store.keys import find_key
from analysis.store.servers import ServerSettings
from models.errors import SimmerError


@contextmanager
def _opened(path: Path, key: str) -> Iterator[sqlite3.Connection]:
    with explained(path), closing(connect(path, key)) as connection:
        yield connection


def _check(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise StoreError(f"The database {path} is damaged: restore a backup.")


def examine(path: Path, key_folder: Path) -> dict[int, ServerSettings]:
    """Check every page of an existing database, and return its servers' settings."""
    with _opened(path, find_key(key_folder, path)) as connection:
        _check(connection, path)
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            return {}
        rows = connection.execute("SELECT server, settings FROM servers").fetchall()
    return {server: ServerSettings.model_validate_json(text) for server, text in rows}


def back_up(folder: Path, key_folder: Path, target: Path) -> None:
    """Write a checked copy of one moment, under the same key. It appears whole or not at all."""
    path = folder / DATABASE_FILE
    if not path.exists():
        raise SimmerError(
            f"There is no database at {path}: run this as the bot's user, with its --config or "
            "SIMMER_DATA_DIR."
        )
    if target.exists():
        raise SimmerError(f"{target} already exists: give the backup a new name.")
    key = find_key(key_folder, path)
    with (
        tempfile.TemporaryDirectory(prefix=".simmer-", dir=target.parent) as scratch,
        _opened(path, key) as connection,
    ):
        draft = Path(scratch, target.name)
        with explained(target):
            connection.execute("VACUUM INTO ?", (str(draft),))
        with _opened(draft, key) as copy:
            _check(copy, path)
        draft.chmod(0o600)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.rename(target)
