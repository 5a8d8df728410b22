"""Runs a scorer on a thread for each core."""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from types import TracebackType
from typing import Self, TypeVar

from models.errors import SimmerError
from models.signals import Scorer, Signals

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Results = list[Signals | None]

CHUNK = 32
MOST_DEFAULT_WORKERS = 8
LONGEST_TEXT = 100_000


def check_length(text: str, where: str = "The text") -> None:
    """Refuse a text that is far longer than any chat message."""
    if len(text) > LONGEST_TEXT:
        raise SimmerError(
            f"{where} has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}: "
            "split it into shorter texts."
        )


def default_workers() -> int:
    """Count the cores that this process may use. Past eight, Python's lock is the limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_WORKERS)


class ScoringPool:
    """A `Scorer` that spreads texts over threads and keeps their order.

    Callers keep only a few small chunks waiting, so a person's command is never far back.
    """

    def __init__(self, scorer: Scorer, workers: int | None = None) -> None:
        self.name = scorer.name
        self.workers = workers or default_workers()
        self._scorer = scorer
        self._threads = ThreadPoolExecutor(self.workers, "scorer")

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        """Stop the threads."""
        self._threads.shutdown(cancel_futures=True)

    def score_here(self, texts: Sequence[str]) -> Results:
        """Score on the calling thread. A text that makes the scorer fail is left unscored."""
        try:
            return self._scorer.score(texts)
        except SimmerError:
            raise
        except Exception as error:  # noqa: BLE001 (whatever one text does, the rest are scored)
            if len(texts) > 1:
                return [self.score_here([text])[0] for text in texts]
            # The error's own words may quote the message.
            log.warning("Skipped a message that the scorer failed on (%s)", type(error).__name__)
            return [None]

    def _submit(self, texts: Sequence[str]) -> list[Future[Results]]:
        size = max(1, min(CHUNK, -(-len(texts) // self.workers)))
        chunks = (texts[start : start + size] for start in range(0, len(texts), size))
        return [self._threads.submit(self.score_here, chunk) for chunk in chunks]

    def score(self, texts: Sequence[str]) -> Results:
        """Score texts in parallel, and wait for them."""
        return [signals for chunk in self._submit(texts) for signals in chunk.result()]

    async def score_async(self, texts: Sequence[str]) -> Results:
        """Score texts in parallel, off the event loop."""
        chunks = await asyncio.gather(*map(asyncio.wrap_future, self._submit(texts)))
        return [signals for chunk in chunks for signals in chunk]

    def stream(
        self, items: Iterable[Item], text_of: Callable[[Item], str]
    ) -> Iterator[tuple[Item, Signals | None]]:
        """Yield each item with its signals. If `items` fails, those before are yielded first."""
        pending: deque[tuple[list[Item], Future[Results]]] = deque()
        source, more = iter(items), True
        failure: SimmerError | None = None
        while more or pending:
            while more and len(pending) <= 2 * self.workers:
                chunk: list[Item] = []
                try:
                    chunk.extend(islice(source, CHUNK))
                except SimmerError as error:
                    failure = error
                more = len(chunk) == CHUNK
                texts = [text_of(item) for item in chunk]
                pending.append((chunk, self._threads.submit(self.score_here, texts)))
            chunk, scored = pending.popleft()
            yield from zip(chunk, scored.result(), strict=True)
        if failure:
            raise failure
