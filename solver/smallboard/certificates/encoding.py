"""The parts of format 2 that the engine does not write: the header, claims and the record."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from smallboard.errors import CheckpointError, OptionError
from smallboard.games.ganymede import SLIDE_RULES, Ganymede
from smallboard.games.grid import Side
from smallboard.games.position import Position
from smallboard.games.wong import Wong

VERSION = 2
RECORD_VERSION = 1

Node = tuple[int, int, int]


class Result(NamedTuple):
    """A fact, as the engine would have it from a test."""

    node: Node
    target: int
    bound: int


def header(position: Position, resumed: int) -> bytes:
    return b"smallboard proof" + bytes([VERSION]) + _rules(position) + struct.pack("<I", resumed)


def claim(position: Position, node: Node, lower: int, upper: int, slots: list[int]) -> bytes:
    """`slots` hold Black's fact and White's."""
    mover, other, passes = node
    black_moves = position.to_move is Side.BLACK
    sets = (mover, other) if black_moves else (other, mover)
    return (
        b"C"
        + b"".join(stones.to_bytes(_set_bytes(position), "little") for stones in sets)
        + struct.pack("<BbbII", black_moves + 2 * passes, lower, upper, *slots)
    )


def recorded(path: Path, position: Position) -> Iterator[Result]:
    """The facts that the checker has in its record, in order. Only the checker writes there."""
    if not path.exists():
        return
    size = _set_bytes(position)
    entry = struct.Struct(f"<{size}s{size}sBbI")
    expected = b"smallboard facts" + bytes([RECORD_VERSION]) + _rules(position)
    with path.open("rb") as file:
        if file.read(len(expected)) not in (b"", expected):
            raise CheckpointError(f"{path} is not the checker's record for these rules and size")
        running_sum = zlib.adler32(expected)
        while len(data := file.read(entry.size)) == entry.size:
            *sets, state, margin, written_sum = entry.unpack(data)
            running_sum = zlib.adler32(data[:-4], running_sum)
            if written_sum != running_sum:
                return
            prover, opponent = (int.from_bytes(stones, "little") for stones in sets)
            passes, prover_moves = divmod(state, 2)
            if prover_moves:
                yield Result((prover, opponent, passes), margin, margin)
            else:
                yield Result((opponent, prover, passes), 1 - margin, -margin)


def _rules(position: Position) -> bytes:
    match position.game:
        case Wong(drops=int(drops)):
            return bytes([0, *position.size, drops])
        case Ganymede(slide=slide):
            return bytes([1, *position.size, SLIDE_RULES.index(slide)])
    raise OptionError(f"certificates do not cover {position.game.title}")


def _set_bytes(position: Position) -> int:
    return -(-position.size.area // 8)
