"""Opens, checks and migrates the SQLCipher file, and gives transactions on it."""

import asyncio
import re
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from pathlib import Path
from typing import Any, Self, cast

import aiosqlite
import sqlcipher3

from models.errors import SimmerError

DATABASE_FILE, LOCK_FILE = "simmer.db", "simmer.lock"
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
BUSY_SECONDS = 2
ROWS_A_STEP = 500

Values = Sequence[Any] | Mapping[str, Any]
Write = Callable[[str, Sequence[Values]], Awaitable[None]]

_REMEDIES = {
    "not a database": "the key is wrong, or the file is not Simmer's; restore the right key",
    "locked": "another program has it locked; close that program",
    "full": "the disk is full; free some space",
    "disk I/O": "the disk is full or failing; free some space, or check the disk",
    "malformed": "it is damaged; restore a backup",
}


class StoreError(SimmerError):
    """The database could not be read or written. It is as it was before."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into a cause and a remedy."""
    try:
        yield
    except (sqlcipher3.DatabaseError, OSError) as error:
        known = (remedy for sign, remedy in _REMEDIES.items() if sign in str(error))
        remedy = next(known, f"{error}; check the disk and the folder's permissions")
        raise StoreError(f"Cannot use the database {path}: {remedy}.") from error


def connect(path: Path, key: str) -> sqlite3.Connection:
    """Open the file with its key. A wrong key or a newer file is refused before any write."""
    connection = sqlcipher3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    # A key that is already random needs no slow stretching.
    secret = f"x'{key}'" if re.fullmatch("[0-9a-fA-F]{64}", key) else key
    try:
        connection.execute("PRAGMA key = '{}'".format(secret.replace("'", "''")))
        connection.execute("PRAGMA cipher_log_level = NONE")
        if connection.execute("PRAGMA user_version").fetchone()[0] > len(MIGRATIONS):
            raise StoreError(
                f"The database {path} is from a newer version of Simmer: upgrade Simmer, "
                "or restore a backup made by this version."
            )
        connection.executescript(
            "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 8000000;"
            "PRAGMA cache_size = -3000;"
        )
    except BaseException:
        connection.close()
        raise
    return cast(sqlite3.Connection, connection)


def migrate(path: Path, key: str) -> None:
    """Apply every missing migration in one transaction."""
    with closing(connect(path, key)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if steps := [step.read_text("utf-8") for step in MIGRATIONS[version:]]:
            done = f"PRAGMA user_version = {len(MIGRATIONS)}; COMMIT;"
            try:
                connection.executescript("\n".join(["BEGIN IMMEDIATE;", *steps, done]))
            except sqlcipher3.DatabaseError as error:
                if any(sign in str(error) for sign in _REMEDIES):
                    raise
                raise StoreError(
                    f"Upgrading the database {path} failed ({error}), and it is as it was: go "
                    "back to the version of Simmer that you had, and report this."
                ) from error


def _claim(folder: Path) -> sqlite3.Connection:
    """Hold SQLite's own lock on an empty file: it is portable, and dies with the process."""
    lock: sqlite3.Connection = sqlcipher3.connect(folder / LOCK_FILE, timeout=0)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
    except sqlcipher3.OperationalError as error:
        lock.close()
        if "locked" not in str(error):
            raise
        raise StoreError(
            f"Another Simmer is using {folder}: stop it, or give this one its own data folder."
        ) from error
    return lock


class Database:
    """One connection writes. Another serves large queries, so they never hold scoring up."""

    def __init__(
        self, path: Path, writer: aiosqlite.Connection, reader: aiosqlite.Connection
    ) -> None:
        self.path = path
        self.needs_scrub = True
        """That the write-ahead log may hold deleted rows, as it may after a crash."""
        self._writer, self._reader = writer, reader
        self._writing, self._reading = asyncio.Lock(), asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path, key: str) -> AsyncIterator[Self]:
        """Claim the data folder, and bring the database in it up to date."""
        async with AsyncExitStack() as stack:
            with explained(path):
                path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                stack.callback(_claim(path.parent).close)
                await asyncio.to_thread(migrate, path, key)
                # A lambda, since aiosqlite's debug log would show a partial's arguments.
                writer, reader = [
                    await stack.enter_async_context(
                        aiosqlite.Connection(lambda: connect(path, key), ROWS_A_STEP)
                    )
                    for _ in range(2)
                ]
            yield cls(path, writer, reader)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Write]:
        """Give a function that notes a statement for each row. All is then written, or nothing."""
        steps: list[tuple[str, Sequence[Values]]] = []

        async def write(sql: str, rows: Sequence[Values]) -> None:
            steps.append((sql, rows))

        def commit() -> None:
            connection = self._writer._conn
            try:
                connection.execute("BEGIN IMMEDIATE")
                for sql, rows in steps:
                    connection.executemany(sql, rows)
                connection.commit()
            finally:
                connection.rollback()

        yield write
        async with self._writing:
            with explained(self.path):
                # aiosqlite has no public way to make one trip of it, and while a chart is drawn
                # each trip to its thread and back waits for Python's lock.
                await self._writer._execute(commit)  # type: ignore[no-untyped-call]

    async def run(self, sql: str, values: Values = ()) -> list[Any]:
        """Run one quick statement, and return its rows."""
        async with self._writing:
            with explained(self.path):
                return list(await self._writer.execute_fetchall(sql, values))

    async def query(self, sql: str, values: Values = ()) -> list[Any]:
        """Run a query that may be large."""
        async with self._reading:
            with explained(self.path):
                return list(await self._reader.execute_fetchall(sql, values))

    async def in_steps(self, sql: str, values: Values) -> int:
        """Repeat a DELETE or UPDATE on a few rows at a time, and count the rows."""
        total = 0
        while True:
            count = len(await self.run(f"{sql} RETURNING 1 LIMIT {ROWS_A_STEP}", values))
            total += count
            self.needs_scrub |= count > 0
            if count < ROWS_A_STEP:
                return total

    async def scrub(self) -> None:
        """Empty the write-ahead log, which still holds what was deleted.

        A running backup prevents that. It is not waited for, and `needs_scrub` stays set.
        """
        async with self._reading, self._writing:
            run = self._writer.execute_fetchall
            with explained(self.path):
                await run("PRAGMA busy_timeout = 0")
                try:
                    ((busy, _, _),) = await run("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    await run(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
            self.needs_scrub = bool(busy)
