"""Writes a command's files, and says plainly why one cannot be written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.cli.terminal import err, plain
from models.errors import SimmerError


@contextmanager
def writing(path: Path, option: str) -> Iterator[None]:
    """Turn a failure to write `path` into a sentence that names the option to change."""
    try:
        yield
    except OSError as error:
        raise SimmerError(f"Cannot write {path} ({error.strerror}): change {option}.") from error


def check_chart_path(path: Path | None) -> None:
    """Refuse, before any work, a name that may be another kind of file's."""
    if path and path.suffix.lower() != ".png":
        raise SimmerError(f"The chart is a PNG: give --chart a name that ends in .png, not {path}.")


def save_chart(png: bytes, path: Path) -> None:
    """Write a chart, and say where."""
    with writing(path, "--chart"):
        path.write_bytes(png)
    err.print(plain(f"The chart is in {path}."), soft_wrap=True)
