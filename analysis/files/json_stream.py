"""Reads one large JSON object piece by piece, knowing the line of each piece."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from analysis.files.opening import LONGEST_LINE, as_text, check_decoded, fault
from models.errors import SimmerError

CHUNK = 1 << 18

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


class _Cursor:
    """A position in a text, of which only a stretch is in memory."""

    def __init__(self, text: IO[str], name: str) -> None:
        self._text, self._name = text, name
        self._buffer, self._at = "", 0
        self.line = 1

    def _read_more(self) -> bool:
        more, rest = self._text.read(CHUNK), self._buffer[self._at :]
        check_decoded(more, self._name, self.line + rest.count("\n"))
        self._buffer, self._at = rest + more, 0
        return bool(more)

    def _move_to(self, position: int) -> None:
        self.line += self._buffer.count("\n", self._at, position)
        self._at = position

    def broken(self, cause: str) -> SimmerError:
        problem = f"the JSON is broken or cut short ({cause}); mend it, or export it again."
        return fault(self._name, self.line, problem)

    def peek(self) -> str:
        """Skip white space, and return the next character, if any."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._move_to(space.end())
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def take(self, *marks: str) -> str:
        if (mark := self.peek()) not in marks:
            raise self.broken(f"Expecting {' or '.join(map(repr, marks))}")
        self._at += 1
        return mark

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                offset = error.pos - self._at
                if len(self._buffer) - self._at > LONGEST_LINE or not self._read_more():
                    self._move_to(self._at + offset)
                    raise self.broken(error.msg) from error
            except (ValueError, RecursionError) as error:
                raise self.broken("too large or too deep") from error
            else:
                # A number at the very end of the buffer may go on in the next chunk.
                length = end - self._at
                if end < len(self._buffer) or not self._read_more():
                    self._move_to(self._at + length)
                    return value

    def each(self, opening: str, closing: str) -> Iterator[None]:
        """Stop at the start of each part of an object or a list."""
        self.take(opening)
        if self.peek() == closing:
            self.take(closing)
            return
        while True:
            self.peek()
            yield
            if self.take(",", closing) == closing:
                return


def members(content: IO[bytes], name: str, spread: str) -> Iterator[tuple[str, int, Any]]:
    """Yield an object's keys, lines and values; the list under `spread` an item at a time."""
    with as_text(content) as text:
        cursor = _Cursor(text, name)
        for _member in cursor.each("{", "}"):
            key = str(cursor.value())
            cursor.take(":")
            if key == spread:
                yield from ((key, cursor.line, cursor.value()) for _item in cursor.each("[", "]"))
            else:
                yield key, cursor.line, cursor.value()
        if cursor.peek():
            raise cursor.broken("Extra data")
