"""Word frequencies, on the Zipf scale: 7 is "the", 4 is "idiot", 3 is once in a million words."""

import gzip
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path

ENGLISH_FILE = Path(__file__).with_name("english.tsv.gz")
FOREIGN_FILE = Path(__file__).with_name("foreign.tsv.gz")
LONGEST_LINE = 300


def _lines(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from file


@cache
def english() -> dict[str, float]:
    """Return each English word's frequency."""
    shared = cache(float)
    return {word: shared(zipf) for word, zipf in map(str.split, _lines(ENGLISH_FILE))}


@cache
def _foreign_pages() -> dict[str, str]:
    """Hold the sorted list as a page for each first two letters, far smaller than a dict."""
    pages = groupby(_lines(FOREIGN_FILE), lambda line: line[:2])
    return {start: "\n" + "".join(lines) for start, lines in pages}


def foreign(word: str) -> dict[str, float]:
    """Return a lower-case word's frequency in each Latin-script language where it is common."""
    page = _foreign_pages().get(f"{word}\t"[:2], "")
    start = page.find(f"\n{word}\t")
    if start < 0:
        return {}
    _, *cells = page[start + 1 : start + LONGEST_LINE].partition("\n")[0].split()
    return dict(zip(cells[::2], map(float, cells[1::2]), strict=True))


def zipf(word: str) -> float:
    """Return a word's frequency in English, or 0 if it is unknown."""
    return english().get(word.lower(), 0.0)
