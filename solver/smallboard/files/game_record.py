"""Reads a file that holds the record of one game."""

import re

from smallboard.errors import InputError
from smallboard.files.lines import Stream, read_lines
from smallboard.games.notation.ludii import LONGEST_TRIAL

# A link may start with "#game=", and a move's number with "#1".
_COMMENT = re.compile(r"\s*#(?![a-z]+=|[0-9])")


def read_record_text(stream: Stream, encoding: str | None = None) -> str:
    """The text without its comment lines. It reads no further than any record could reach."""
    texts, length = [], 0
    for number, text in read_lines(stream, encoding):
        if text is None or (length := length + len(text) + 1) > LONGEST_TRIAL:
            raise InputError(f"line {number}: the file is too long to be the record of one game")
        if not _COMMENT.match(text):
            texts.append(text)
    return "\n".join(texts)
