"""Turns a stream of bytes into numbered lines of text, whatever its encoding and line ends."""

import codecs
import re
from collections.abc import Iterable, Iterator
from io import BufferedIOBase, RawIOBase
from itertools import chain
from typing import NamedTuple

from smallboard.errors import InputError

# In characters. A spreadsheet's cell holds half as many.
LONGEST_LINE = 65_536

Stream = RawIOBase | BufferedIOBase

_CHUNK_BYTES = 1 << 16
_LINE_END = re.compile(r"\r\n|\r|\n")
_UNDECODED = re.compile("[\udc80-\udcff]")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook, a table or a zip file: save or export it as CSV",
    b"\xd0\xcf\x11\xe0": "a workbook: save it as CSV",
    b"PAR1\x15": "in Parquet: export it as CSV or JSON Lines",
    b"\x1f\x8b": "compressed: unpack it",
}


class Line(NamedTuple):
    number: int
    text: str | None
    """None if the line is too long."""


def read_lines(stream: Stream) -> Iterator[Line]:
    """Each line as soon as it ends, or passes the limit. Raises InputError if it is not text."""
    number, text, is_too_long, follows_return = 1, "", False, False
    for piece in filter(None, _decoded(_chunks(stream))):
        parts = _LINE_END.split(piece.removeprefix("\n") if follows_return else piece)
        follows_return = piece.endswith("\r")
        for remaining, part in zip(reversed(range(len(parts))), parts, strict=True):
            if not is_too_long:
                text += part
                if is_too_long := len(text) > LONGEST_LINE:
                    yield Line(number, None)
            if remaining:
                if not is_too_long:
                    yield Line(number, _mended(text))
                number, text, is_too_long = number + 1, "", False
    if text and not is_too_long:
        yield Line(number, _mended(text))


def count_lines(stream: Stream) -> int:
    """About how many lines lie ahead in a stream that can seek. It is left where it was."""
    start = stream.tell()
    feeds = returns = 0
    for chunk in _chunks(stream):
        feeds, returns = feeds + chunk.count(b"\n"), returns + chunk.count(b"\r")
    stream.seek(start)
    return max(feeds, returns)


def _chunks(stream: Stream) -> Iterator[bytes]:
    """Whatever has arrived, so that a line is answered before the next is written."""
    read = stream.read1 if isinstance(stream, BufferedIOBase) else stream.read
    while chunk := read(_CHUNK_BYTES):
        yield chunk


def _decoded(chunks: Iterator[bytes]) -> Iterable[str]:
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= 5 or head[1:].endswith(b"\n"):
            break
    encoding = _encoding_of(head)
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    return codecs.iterdecode(chain([head], chunks), encoding, errors)


def _encoding_of(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    for start, kind in _NOT_TEXT.items():
        if head.startswith(start):
            raise InputError(f"the file is {kind}")
    # Without a mark, UTF-16 shows by the zero beside its first character.
    if head[:2].count(0) == 1 and head[2:4] != b"\0\0":
        return "utf-16-be" if head[0] == 0 else "utf-16-le"
    if 0 in head[:4]:
        raise InputError("the file is not text: save it as UTF-8")
    return "utf-8"


def _mended(text: str) -> str:
    """What is not UTF-8 is read as Excel on Windows writes it, where one byte is an ellipsis."""
    if _UNDECODED.search(text):
        text = text.encode(errors="surrogateescape").decode("cp1252", "replace")
    # Files that were joined have a mark in the middle, and DOS ends a file with Ctrl-Z.
    return text.lstrip("\N{ZERO WIDTH NO-BREAK SPACE}").rstrip("\x1a")
