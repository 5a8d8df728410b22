"""What `simmer doctor` finds on this machine. It creates and migrates nothing."""

import os
import shutil
from collections.abc import Iterator
from typing import Literal, NamedTuple

from analysis.store.backup import examine
from analysis.store.database import DATABASE_FILE
from analysis.store.keys import KEY_VARIABLE, key_source
from analysis.store.servers import ServerSettings
from bot.scorers import SAMPLE, open_pool
from bot.settings import Settings, settings_folder
from models.errors import SimmerError

Level = Literal["ok", "warn", "fail", "skip"]

LITTLE_SPACE = 200_000_000


class Finding(NamedTuple):
    """One check's result. Unless it is ok, `text` says how to mend it."""

    level: Level
    subject: str
    text: str


def check_model(settings: Settings) -> Finding:
    """Load the scorer as the bot would, and try it."""
    try:
        with open_pool(settings, live=True) as pool:
            if pool.score([SAMPLE]) == [None]:
                raise SimmerError("It loads but gives no scores: reinstall it, or train it again.")
            return Finding("ok", "model", f"{pool.name}, on {pool.workers} thread(s)")
    except SimmerError as error:
        return Finding("fail", "model", str(error))


def _check_files(settings: Settings) -> Iterator[Finding]:
    folder, source = settings.storage.folder, key_source(settings_folder())
    path = folder / DATABASE_FILE
    written = [folder, *folder.glob("simmer.*")]
    if source != KEY_VARIABLE:
        if not os.path.exists(source):  # noqa: PTH110 (never raises)
            written.append(settings_folder())
        elif os.name == "posix" and os.stat(source).st_mode & 0o077:  # noqa: PTH116
            yield Finding("warn", "key", f"Other users can read it: run chmod 600 {source}")
    nearest = [next(p for p in (w, *w.absolute().parents) if p.exists()) for w in written]
    for place in dict.fromkeys(nearest):
        if not os.access(place, os.W_OK) or (place in path.parents and not place.is_dir()):
            remedy = "give it to the user that runs Simmer, or choose another folder"
            yield Finding("fail", "database", f"Cannot write in {place}: {remedy}.")
    if (free := shutil.disk_usage(nearest[0]).free) < LITTLE_SPACE:
        yield Finding("warn", "disk", f"Only {free // 10**6} MB is free for {folder}: make room.")


def check_database(settings: Settings) -> tuple[list[Finding], dict[int, ServerSettings] | None]:
    """Check the folders, the key and every page. The servers are None if they cannot be read."""
    path = settings.storage.folder / DATABASE_FILE
    try:
        findings = list(_check_files(settings))
        if path.exists():
            servers = examine(path, settings_folder())
            text = f"{path} is whole, {path.stat().st_size / 10**6:,.1f} MB"
        else:
            servers, text = {}, f"none yet; the first start makes {path} and its key"
    except SimmerError as error:
        return [Finding("fail", "database", str(error))], None
    except OSError as error:
        text = f"Cannot use {error.filename} ({error.strerror}): mend its permissions."
        return [Finding("fail", "database", text)], None
    if all(finding.level != "fail" for finding in findings):
        findings.insert(0, Finding("ok", "database", text))
    return findings, servers
