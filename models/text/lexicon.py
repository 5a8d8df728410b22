"""Word frequencies, on the Zipf scale: 7 is "the", 4 is "idiot", 3 is once in a million words."""

import gzip
from functools import cache
from pathlib import Path

ENGLISH_FILE = Path(__file__).with_name("english.tsv.gz")
FOREIGN_FILE = Path(__file__).with_name("foreign.tsv.gz")


def _read(path: Path) -> dict[str, str]:
    cells = gzip.decompress(path.read_bytes()).decode().replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=True))


@cache
def english() -> dict[str, float]:
    """Return each English word's frequency."""
    return {word: float(zipf) for word, zipf in _read(ENGLISH_FILE).items()}


@cache
def _foreign() -> dict[str, str]:
    return _read(FOREIGN_FILE)


def foreign(word: str) -> dict[str, float]:
    """Return a lower-case word's frequency in each Latin-script language where it is common."""
    cells = _foreign().get(word, "").split()
    return dict(zip(cells[::2], map(float, cells[1::2]), strict=True))


def zipf(word: str) -> float:
    """Return a word's frequency in English, or 0 if it is unknown."""
    return english().get(word.lower(), 0.0)
