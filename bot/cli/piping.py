"""Lets a command sit in a pipeline: it answers as input arrives, and stops when no one listens."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from queue import Queue
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")

MOST_WAITING = 512


def bursts(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Read ahead on a thread, and cut the items into runs that end wherever input pauses.

    Use up each run before asking for the next. A failure comes after the items before it.
    """
    waiting: Queue[Item | Exception] = Queue(MOST_WAITING)
    ending: Exception | None = None

    def feed() -> None:
        try:
            for item in items:
                waiting.put(item)
            waiting.put(StopIteration())
        except Exception as error:  # noqa: BLE001 (raised again on the caller's thread)
            waiting.put(error)

    def burst() -> Iterator[Item]:
        nonlocal ending
        while not isinstance(item := waiting.get(), Exception):
            yield item
            if waiting.empty():
                return
        ending = item

    Thread(target=feed, name="input", daemon=True).start()
    while ending is None:
        yield burst()
    if not isinstance(ending, StopIteration):
        raise ending


@contextmanager
def piped_output() -> Iterator[None]:
    """End quietly if the output's reader goes away."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
