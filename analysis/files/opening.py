"""Opens a file, gzipped or not, and turns what can go wrong with it into one sentence."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from models.errors import SimmerError

LONGEST_LINE = 2_000_000

_UNDECODED = re.compile("[\x00\udc80-\udcff]")


def extension(name: str) -> str:
    """Return a file name's last suffix before any `.gz`, in lower case."""
    return Path(name.lower().removesuffix(".gz")).suffix


def fault(name: str, line: int, problem: str) -> SimmerError:
    """Return an error that names a file and a line."""
    return SimmerError(f"{name}, line {line}: {problem}")


def open_file(path: Path) -> IO[bytes]:
    """Open a file for reading."""
    try:
        return path.open("rb")
    except OSError as error:
        raise SimmerError(f"Cannot read {path} ({error.strerror}): check the path.") from error


@contextmanager
def unpacked(file: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    """Give a file's content, unzipped if its name ends in `.gz`."""
    try:
        yield cast("IO[bytes]", gzip.open(file)) if name.lower().endswith(".gz") else file  # noqa: SIM115
    except (OSError, EOFError, zlib.error) as error:
        raise SimmerError(f"{name} is damaged or cut short ({error}): copy it again.") from error


def text_lines(file: IO[bytes], name: str) -> Iterator[str]:
    """Yield a UTF-8 file's lines with their ends, each as soon as it has arrived."""
    with unpacked(file, name) as content:
        # Escaping bad bytes lets the error name their line.
        text = io.TextIOWrapper(content, "utf-8-sig", "surrogateescape", newline="")
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            if _UNDECODED.search(line):
                remedy = 'save it again as UTF-8 (in a spreadsheet, as "CSV UTF-8")'
                raise fault(name, number, f"this is not UTF-8 text; {remedy}.")
            if len(line) > LONGEST_LINE:
                problem = f"the line is longer than the limit of {LONGEST_LINE:,} characters"
                raise fault(name, number, f"{problem}; put one record on each line.")
            yield line
