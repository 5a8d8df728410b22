"""Loads a Hugging Face model by hub name or folder, and says plainly why one will not load."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers

from models.engines.choices import REVISIONS
from models.errors import SimmerError

LONGEST_TOKENS = 512


def digest(*parts: bytes) -> str:
    """Return a short fingerprint, so that other weights get another name."""
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:10]


def located(source: str) -> str:
    """Return a folder's full path, or a hub name as it is."""
    folder = Path(source).expanduser()
    return str(folder.resolve()) if folder.is_dir() else source


@contextmanager
def loading(source: str) -> Iterator[dict[str, Any]]:
    """Give the options to load `source` with, and turn any failure into a `SimmerError`."""
    # Its reports of unused weights would read as faults.
    transformers.logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()
    try:
        yield {"revision": REVISIONS.get(source), "trust_remote_code": False}
    except SimmerError:
        raise
    except Exception as error:
        if Path(located(source)).is_dir():
            reason = str(error).partition("\n")[0][:200]
            raise SimmerError(
                f"The folder {source} holds no model that can be loaded ({reason}). "
                "Give a folder with config.json, the weights and the tokenizer."
            ) from error
        raise SimmerError(
            f"The model {source!r} is no folder, and could not be loaded from the Hugging Face "
            f"hub ({type(error).__name__}). Check the name and the connection, or give a folder."
        ) from error


def load_tokenizer(source: str, config: transformers.PreTrainedConfig) -> Any:
    """Load a tokenizer that cuts texts to a length that its model can read."""
    with loading(source) as options:
        tokenizer = transformers.AutoTokenizer.from_pretrained(located(source), **options)
        # Transformers makes up an empty vocabulary for a folder that has none.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("it has no tokenizer")
    # RoBERTa keeps two of its positions for padding.
    positions = getattr(config, "max_position_embeddings", LONGEST_TOKENS) - 2
    tokenizer.model_max_length = min(tokenizer.model_max_length, positions, LONGEST_TOKENS)
    return tokenizer
