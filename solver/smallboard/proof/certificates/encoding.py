"""The parts of a certificate that the engine does not write: the header and the claims."""

import os
import struct
from pathlib import Path
from typing import NamedTuple

from smallboard.errors import OptionError
from smallboard.games.ganymede import SLIDE_RULES, Ganymede
from smallboard.games.grid import Side
from smallboard.games.position import Position
from smallboard.games.wong import Wong
from smallboard.proof.graph import Node

VERSION = 3

_HEADER_BYTES = 25
_RULES = slice(17, 21)
_END_BYTES = 5
_BOUNDS = struct.Struct("<bbII")  # and their slots


class Claim(NamedTuple):
    subject: bytes
    """The rules and the position, as they are encoded."""
    lower: int
    upper: int

    @classmethod
    def of(cls, rules: bytes, step: bytes) -> "Claim":
        return cls(rules + step[: -_BOUNDS.size], *_BOUNDS.unpack(step[-_BOUNDS.size :])[:2])


def header(position: Position, resumed: int) -> bytes:
    return b"smallboard proof" + bytes([VERSION]) + rules_of(position) + struct.pack("<I", resumed)


def claim(position: Position, node: Node, lower: int, upper: int, slots: list[int]) -> bytes:
    """`slots` hold Black's fact and White's."""
    mover, other, passes = node
    black_moves = position.to_move is Side.BLACK
    sets = (mover, other) if black_moves else (other, mover)
    return (
        b"C"
        + b"".join(stones.to_bytes(set_bytes(position.size.area), "little") for stones in sets)
        + bytes([black_moves + 2 * passes])
        + _BOUNDS.pack(lower, upper, *slots)
    )


def last_claim(path: Path) -> Claim | None:
    """What a solve's certificate claims, unchecked. None if it does not end as one does."""
    with path.open("rb") as file:
        head = file.read(_HEADER_BYTES)
        if len(head) < _HEADER_BYTES:
            return None
        _, width, height, _ = rules = head[_RULES]
        length = len(b"C") + 2 * set_bytes(width * height) + 1 + _BOUNDS.size
        if (start := file.seek(0, os.SEEK_END) - _END_BYTES - length) < _HEADER_BYTES:
            return None
        file.seek(start)
        step, end = file.read(length), file.read()
    return Claim.of(rules, step) if step.startswith(b"C") and end.startswith(b"E") else None


def rules_of(position: Position) -> bytes:
    match position.game:
        case Wong(drops=int(drops)):
            return bytes([0, *position.size, drops])
        case Ganymede(slide=slide):
            return bytes([1, *position.size, SLIDE_RULES.index(slide)])
    raise OptionError(f"certificates do not cover {position.game.title}")


def set_bytes(cells: int) -> int:
    return -(-cells // 8)
