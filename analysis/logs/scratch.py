"""The temporary database in which a log is sorted, so that its size does not matter."""

import secrets
import shutil
import tempfile
import weakref
from pathlib import Path

import sqlcipher3

CACHE_KIB = 32_000

_SCHEMA = """
CREATE TABLE messages (
    seq INTEGER PRIMARY KEY,  -- in the order read, so a file is a range of them
    channel TEXT, author TEXT, time REAL, month_first REAL, text TEXT, id TEXT, reply_to TEXT,
    mention TEXT, spoken TEXT, username TEXT, nickname TEXT,
    original INTEGER  -- the message that this one is an edit of
);
CREATE TABLE files (first INTEGER, last INTEGER, rank INTEGER PRIMARY KEY);
CREATE TABLE sequence (
    position INTEGER PRIMARY KEY, seq INTEGER, channel TEXT,
    place INTEGER  -- counted within the channel
);
CREATE TABLE people (author TEXT PRIMARY KEY, name TEXT) WITHOUT ROWID;
CREATE TABLE aliases (alias TEXT, rank INTEGER, author TEXT, PRIMARY KEY (alias, rank, author))
    WITHOUT ROWID;
"""


def _discard(db: sqlcipher3.Connection, folder: str) -> None:
    db.close()
    shutil.rmtree(folder, ignore_errors=True)


class Scratch:
    """Holds members' text, so it is encrypted with a key that exists only in this process."""

    def __init__(self) -> None:
        folder = tempfile.mkdtemp(prefix="simmer-")
        self.db = sqlcipher3.connect(Path(folder, "log.db"), check_same_thread=False)
        self.close = weakref.finalize(self, _discard, self.db, folder)
        self.db.executescript(
            f"""
            PRAGMA key = "x'{secrets.token_hex(32)}'";
            PRAGMA cipher_use_hmac = OFF;
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            PRAGMA temp_store = MEMORY;
            PRAGMA cache_size = -{CACHE_KIB};
            {_SCHEMA}
            """
        )
