"""The database's key, which is kept apart from the database."""

import os
import secrets
import tempfile
from pathlib import Path

from models.errors import SimmerError

KEY_FILE = "database.key"
KEY_VARIABLE = "SIMMER_DB_KEY"


def _create(path: Path) -> None:
    """Write an owner-only key whole or not at all, and never over another process's."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(secrets.token_hex(32))
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return


def key_source(folder: Path) -> str:
    """Say where the key is kept."""
    return KEY_VARIABLE if os.environ.get(KEY_VARIABLE, "").strip() else str(folder / KEY_FILE)


def find_key(folder: Path, database: Path) -> str:
    """Return the key from the environment or `folder`. One is made only for a new database."""
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return key
    path = folder / KEY_FILE
    try:
        if not path.exists() and not database.exists():
            _create(path)
        key = path.read_text("utf-8", "replace").strip() if path.exists() else ""
    except OSError as error:
        raise SimmerError(
            f"Cannot use the key file {path} ({error.strerror}): mend its permissions, "
            f"or set {KEY_VARIABLE}."
        ) from error
    if not key:
        raise SimmerError(
            f"The key to {database} is missing: put it back in {path} or {KEY_VARIABLE}, "
            "or move both files away to start afresh."
        )
    return key
