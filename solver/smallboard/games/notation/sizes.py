"""Board sizes as text."""

import re

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import MAX_SIDE, MIN_SIDE, Size
from smallboard.games.notation.marks import tidied

_GAP = r"[^\S\r\n]*"
SIZE = re.compile(rf"([0-9]{{1,6}})(?:{_GAP}[xX\N{{MULTIPLICATION SIGN}}]{_GAP}([0-9]{{1,6}}))?")


def read_size(text: str) -> Size:
    """Read the width and the height, or the one number of a square."""
    match = SIZE.fullmatch(tidied(text))
    if match is None:
        raise PositionError(f"cannot read the size {quoted(text)}: write it like 5x5")
    return supported(Size(int(match[1]), int(match[2] or match[1])))


def supported(size: Size) -> Size:
    if min(size) < MIN_SIDE or max(size) > MAX_SIDE:
        raise PositionError(
            f"a {size} board is not supported: width and height are {MIN_SIDE} to {MAX_SIDE}"
        )
    return size
