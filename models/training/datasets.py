"""Reads the public data folder: gzipped JSON Lines, a folder for each set."""

import gzip
import json
from pathlib import Path
from typing import Any

from models.errors import SimmerError

Record = dict[str, Any]


def records(data: Path, name: str) -> list[Record]:
    """Read one file, named like `trainable/emobank/train`."""
    path = data / f"{name}.jsonl.gz"
    if not path.is_file():
        raise SimmerError(
            f"{path} is missing: point --data at a folder laid out as docs/training.md describes."
        )
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def messages(data: Path, name: str) -> list[Record]:
    """Read every message of a file of conversations."""
    return [message for talk in records(data, name) for message in talk["messages"]]
