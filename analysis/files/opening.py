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
STDIN = Path("-")

_UNDECODED = re.compile("[\udc80-\udcff]")


def extension(name: str) -> str:
    """Return a file name's last suffix before any `.gz`, in lower case."""
    return Path(name.lower().removesuffix(".gz")).suffix


def fault(name: str, line: int, problem: str) -> SimmerError:
    """Return an error that names a file and a line."""
    return SimmerError(f"{name}, line {line}: {problem}")


def open_file(path: Path) -> io.BufferedReader:
    """Open a file for reading; `-` is standard input."""
    try:
        # Not sys.stdin itself: Python aborts at exit if a thread is still waiting on that.
        return open(0, "rb", closefd=False) if path == STDIN else path.open("rb")
    except OSError as error:
        raise SimmerError(f"Cannot read {path} ({error.strerror}): check the path.") from error


def shown_name(path: Path) -> str:
    """Name a file as errors do."""
    return "standard input" if path == STDIN else str(path)


@contextmanager
def unpacked(file: io.BufferedReader, name: str) -> Iterator[io.BufferedReader]:
    """Give a file's content, unzipped if its name ends in `.gz`."""
    try:
        zipped = name.lower().endswith(".gz")
        yield cast("io.BufferedReader", gzip.GzipFile(fileobj=file)) if zipped else file
    except (OSError, EOFError, zlib.error) as error:
        raise SimmerError(f"{name} is damaged or cut short ({error}): copy it again.") from error


def as_text(content: IO[bytes]) -> io.TextIOWrapper:
    """Decode UTF-8, leaving bad bytes for `check_decoded`, which can name their line."""
    return io.TextIOWrapper(content, "utf-8-sig", "surrogateescape", newline="")


def check_decoded(text: str, name: str, line: int) -> None:
    """Refuse text, starting at some line of a file, that was not UTF-8."""
    if bad := _UNDECODED.search(text):
        line += text.count("\n", 0, bad.start())
        remedy = 'save it again as UTF-8 (in a spreadsheet, as "CSV UTF-8")'
        raise fault(name, line, f"this is not UTF-8 text; {remedy}.")


def text_lines(content: IO[bytes], name: str) -> Iterator[str]:
    """Yield a file's lines with their ends, each as soon as it has arrived."""
    with as_text(content) as text:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            check_decoded(line, name, number)
            if len(line) > LONGEST_LINE:
                problem = f"the line is longer than the limit of {LONGEST_LINE:,} characters"
                raise fault(name, number, f"{problem}; put one record on each line.")
            yield line
