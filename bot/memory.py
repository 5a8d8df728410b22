"""Keeps a long-running process small, and the garbage collector's pauses short."""

import asyncio
import ctypes
import gc
import platform
import time

MOST_SCANNED = 20_000
THAW_SECONDS = 86_400
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune_allocator() -> None:
    """Stop glibc from keeping a heap for each thread, and from keeping freed chart buffers."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 2)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, 1024 * 1024)


class Tidier:
    """A full collection stops every thread while it scans each member's track.

    So objects that last are frozen out of its sight, and looked through only once a day.
    """

    def __init__(self) -> None:
        self._thawed = time.monotonic()

    async def __call__(self) -> None:
        """Collect what is young, and give free memory back to the system."""
        if time.monotonic() - self._thawed > THAW_SECONDS:
            self._thawed = time.monotonic()
            gc.unfreeze()
        gc.collect()
        if len(gc.get_objects()) > MOST_SCANNED:
            gc.freeze()
        if _GLIBC:
            await asyncio.to_thread(_GLIBC.malloc_trim, 0)
