"""Logs a fault without its words, which may quote a member."""

import logging
import traceback

from models.errors import SimmerError


def log_fault(log: logging.Logger, doing: str, error: BaseException) -> None:
    """Log our own errors as they are, and only the type and place of any other."""
    if isinstance(error, SimmerError):
        log.error("Failed %s. %s", doing, error)
    else:
        frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
        log.error("Failed %s (%s):\n%s", doing, type(error).__name__, frames)
