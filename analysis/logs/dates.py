"""Reads times as exporters and spreadsheets write them. A time without a zone is taken as UTC."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from analysis.files.tables import Row, quoted
from models.errors import SimmerError

DAY = 86_400
LATEST = 7_258_118_400  # the year 2200
SPREADSHEET_EPOCH = 25_569
SPREADSHEET_DAYS = (40_000, 80_000)
LONGEST_TIME = 80

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_ISO = re.compile(r"\d{4}-?\d\d-?\d\d[T ]\d\d")
_STAMP = re.compile(
    r"(?P<day>.+?)[\s,T]+(?:(?:at|um|klo|-)\s+)?"
    r"(?P<hour>\d\d?)[:.](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r"\s*(?:(?P<half>[ap])\.?\s?m\.?)?"
    r"\s*(?P<utc>Z|UTC|GMT)?(?:(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?)?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)[.日]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])\s?(\d\d?)\2\s?(\d{4}|\d\d)\.?")


class DateOrder(StrEnum):
    """Whether 05/02/2024 has the day or the month first."""

    DMY = "dmy"
    MDY = "mdy"


class AmbiguousDatesError(SimmerError):
    """The dates of a file can be read day first or month first."""

    def __init__(self, doubt: str) -> None:
        super().__init__(
            f"{doubt} Add --date-order dmy for day first, or --date-order mdy for month first."
        )
        self.doubt = doubt


class Stamp(NamedTuple):
    """A time in Unix seconds under each order, or None where that gives no real date."""

    dmy: float | None
    mdy: float | None
    zoned: bool = False


def _midnight(year: int, month: int, day: int) -> float | None:
    try:
        return datetime(year, month, day, tzinfo=UTC).timestamp()
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def _day(text: str) -> Stamp:
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        year += 2000 if year < 100 else 0
        return Stamp(_midnight(year, second, first), _midnight(year, first, second))
    if found := _YEAR_FIRST.fullmatch(text):
        day = _midnight(*map(int, found.groups()))
        return Stamp(day, day)
    # The parser fills gaps from its default, so two defaults show whether the date is whole.
    defaults = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
    one, other = (parser.parse(text, default=default, ignoretz=True) for default in defaults)
    if one != other or not any(map(str.isalpha, text)):
        raise ValueError(text)
    day = _midnight(one.year, one.month, one.day)
    return Stamp(day, day)


def _spelled(text: str) -> Stamp:
    if not (found := _STAMP.fullmatch(text)):
        raise ValueError(text)
    hour = int(found["hour"])
    if hour > (12 if found["half"] else 23):
        raise ValueError(text)
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] in "pP" else 0)
    offset = int(found["hours"] or 0) * 60 + int(found["minutes"] or 0)
    minutes = hour * 60 + int(found["minute"]) + (offset if found["sign"] == "-" else -offset)
    seconds = minutes * 60 + float((found["second"] or "0").replace(",", "."))
    dmy, mdy = (None if day is None else day + seconds for day in _day(found["day"])[:2])
    return Stamp(dmy, mdy, bool(found["utc"] or found["sign"]))


def parse_time(text: str, *, spreadsheet: bool = False) -> Stamp:
    """Read a date with its time of day, or raise ValueError.

    A bare number is Unix seconds or milliseconds, or in a `spreadsheet` also its count of days.
    """
    if len(text := text.strip()) > LONGEST_TIME:
        raise ValueError(text)
    if _NUMBER.fullmatch(text):
        time = float(text.replace(",", "."))
        if spreadsheet and SPREADSHEET_DAYS[0] < time < SPREADSHEET_DAYS[1]:
            time = round((time - SPREADSHEET_EPOCH) * DAY)
            return Stamp(time, time)
        time /= 1000 if time > 100 * LATEST else 1
        return Stamp(time, time, zoned=True)
    if _ISO.match(text):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return _spelled(text)
        time = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return Stamp(time, time, moment.tzinfo is not None)
    return _spelled(text)


@dataclass(slots=True)
class Calendar:
    """Reads one file's times, and gathers what they show about the order of day and month."""

    spreadsheet: bool = False
    zoned: bool = True
    possible: set[DateOrder] = field(default_factory=lambda: set(DateOrder))
    doubt: tuple[Row, str] | None = None
    """The first row, with its time, that reads differently under the two orders."""
    _rising: set[DateOrder] = field(default_factory=lambda: set(DateOrder))
    _last: Stamp = Stamp(None, None)  # noqa: RUF009 (a tuple)

    def read(self, row: Row, column: str) -> Stamp:
        """Read a row's time."""
        text = row.text(column)
        try:
            stamp = parse_time(text, spreadsheet=self.spreadsheet)
        except (ValueError, OverflowError):
            stamp = Stamp(None, None)
        if not any(time is not None and 0 <= time < LATEST for time in stamp[:2]):
            raise row.error(
                f"`{column}` is {quoted(text)}, which is not a date with a time of day; "
                "write it as 2024-03-25 19:53."
            )
        self.zoned &= stamp.zoned
        if stamp.dmy != stamp.mdy:
            self.doubt = self.doubt or (row, text)
            self.possible -= {order for order in DateOrder if getattr(stamp, order) is None}
            if not self.possible:
                raise row.error(
                    f"{quoted(text)} has day and month the other way round from the rows above; "
                    "write all dates alike, or export the channel again."
                )
        for order, before, now in zip(DateOrder, self._last, stamp, strict=False):
            # Clocks go back an hour in autumn.
            if before and now and now < before - DAY / 2:
                self._rising.discard(order)
        self._last = stamp
        return stamp

    def settle(
        self, asked: DateOrder | None, others: Sequence["Calendar"]
    ) -> tuple[DateOrder, str | None]:
        """Choose the order, with the reason if it was inferred and not proved or asked for."""
        if self.doubt is None or len(self.possible) == 1:
            return min(self.possible), None
        if asked:
            return asked, None
        row, text = self.doubt
        proved = {min(other.possible) for other in others if len(other.possible) == 1}
        if len(self._rising) == 1:
            return min(self._rising), "only that keeps its rows in order"
        if "." in text[:3]:
            return DateOrder.DMY, "dates with dots usually are"
        if len(proved) == 1:
            return min(proved), "the other files are"
        raise AmbiguousDatesError(
            str(row.error(f"nothing in the file tells day from month in {quoted(text)}."))
        )
