"""Turns a stream of bytes into numbered lines of text."""

from collections.abc import Iterator
from io import BufferedIOBase, RawIOBase, TextIOWrapper
from itertools import chain, count
from typing import NamedTuple

import chardet

from smallboard.errors import InputError, OptionError, quoted

# In characters. A spreadsheet's cell holds half as many.
LONGEST_LINE = 65_536

Stream = RawIOBase | BufferedIOBase

_CHUNK_BYTES = 1 << 16
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook, a table or a zip file: save or export it as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook: save it as CSV",
    b"PAR1\x15": "in Parquet: export it as CSV or JSON Lines",
    b"\x1f\x8b": "compressed: unpack it",
}


class Line(NamedTuple):
    number: int
    text: str | None
    """None if the line is too long."""


def read_lines(stream: Stream, encoding: str | None = None) -> Iterator[Line]:
    """Each line as soon as it ends, or passes the limit. Raises InputError if it is not text."""
    head = _head(stream)
    for start, kind in _OTHER_FORMATS.items():
        if head.startswith(start):
            raise InputError(f"the file is {kind}")
    encoding = encoding or _encoding_of(head)
    try:
        reader = TextIOWrapper(_Rejoined(head, stream), encoding, errors="replace")
        yield from _numbered(reader)
    except LookupError:
        raise OptionError(f"unknown encoding {quoted(encoding)}: try utf-8 or cp1252") from None
    except UnicodeError as error:
        raise InputError(f"cannot read the file as {encoding}: {error}") from None


def count_lines(stream: Stream) -> int:
    """About how many lines lie ahead in a stream that can seek. It is left where it was."""
    start = stream.tell()
    feeds = returns = 0
    for chunk in _chunks(stream):
        feeds, returns = feeds + chunk.count(b"\n"), returns + chunk.count(b"\r")
    stream.seek(start)
    return max(feeds, returns)


def _numbered(reader: TextIOWrapper) -> Iterator[Line]:
    for number in count(1):
        if not (text := reader.readline(LONGEST_LINE + 1)):
            return
        if len(text) <= LONGEST_LINE or text.endswith("\n"):
            # Files that were joined have a mark in the middle, and DOS ends a file with Ctrl-Z.
            text = text.lstrip("\N{ZERO WIDTH NO-BREAK SPACE}").rstrip("\n\x1a")
            yield Line(number, text)
        else:
            yield Line(number, None)
            while text and not text.endswith("\n"):
                text = reader.readline(LONGEST_LINE)


def _encoding_of(head: bytes) -> str:
    name = chardet.detect(head, include_encodings=_ENCODINGS)["encoding"]
    if name is None:
        raise InputError("the file is not text, or its encoding needs naming with --encoding")
    return "utf-8" if name == "ascii" else name  # later lines may go beyond ASCII


def _head(stream: Stream) -> bytes:
    """The first line, and whatever has arrived with it."""
    head = b""
    for chunk in _chunks(stream):
        head += chunk
        if b"\n" in chunk or b"\r" in chunk or len(head) >= _CHUNK_BYTES:
            break
    return head


def _chunks(stream: Stream) -> Iterator[bytes]:
    """Whatever has arrived, so that a line is answered before the next is written."""
    read = stream.read1 if isinstance(stream, BufferedIOBase) else stream.read
    while chunk := read(_CHUNK_BYTES):
        yield chunk


class _Rejoined(BufferedIOBase):
    """A stream with its head put back. Unlike Python's buffers, it holds no lock while it waits."""

    name = "input"

    def __init__(self, head: bytes, rest: Stream) -> None:
        self._chunks = chain([head], _chunks(rest))

    def readable(self) -> bool:
        return True

    def read1(self, _size: int = -1, /) -> bytes:
        return next(self._chunks, b"")
