"""Reads the checker's record, cuts it down, and writes one of what a checker is to assume."""

import logging
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from smallboard.errors import CheckpointError
from smallboard.games.grid import Side
from smallboard.games.position import Position
from smallboard.proof.certificates.encoding import rules_of, set_bytes
from smallboard.proof.graph import Node

RECORD_VERSION = 1

_log = logging.getLogger(__name__)

Assumption = tuple[Position, int, int]
"""With bounds on its score."""


class RecordedFact(NamedTuple):
    """A fact, as the engine would have it from a test."""

    node: Node
    target: int
    bound: int


def recorded(path: Path, position: Position) -> Iterator[RecordedFact]:
    """The facts in order. A crash can tear only the end, so any other damage is refused."""
    if not path.exists():
        return
    entry, expected = _entry(position), _header(position)
    with path.open("rb") as file:
        if file.read(len(expected)) not in (b"", expected):
            raise CheckpointError(f"{path} is not the checker's record for these rules and size")
        running_sum, count = zlib.adler32(expected), 0
        while len(data := file.read(entry.size)) == entry.size:
            *sets, state, margin, written_sum = entry.unpack(data)
            running_sum = zlib.adler32(data[:-4], running_sum)
            if written_sum != running_sum:
                if any(file.read()):
                    raise _damage(path, count, len(expected) + count * entry.size)
                _log.warning("Warning: the last fact of %s is damaged, and is left out.", path)
                return
            count += 1
            prover, opponent = (int.from_bytes(stones, "little") for stones in sets)
            passes, prover_moves = divmod(state, 2)
            if prover_moves:
                yield RecordedFact((prover, opponent, passes), margin, margin)
            else:
                yield RecordedFact((opponent, prover, passes), 1 - margin, -margin)


def cut_record(path: Path, start: Position, is_kept: Callable[[Node], bool]) -> tuple[bytes, int]:
    """A record of the facts about some nodes, and their count. Each is copied byte for byte."""
    whole, size = path.read_bytes(), _entry(start).size
    places = range(len(_header(start)), len(whole), size)
    facts = [
        whole[place : place + size - 4]
        for place, fact in zip(places, recorded(path, start), strict=False)
        if is_kept(fact.node)
    ]
    return _record_of(start, facts), len(facts)


def write_record(path: Path, start: Position, assumed: Iterable[Assumption]) -> None:
    """A fact for each bound that says anything. The checker trusts it, so this uses no engine."""
    path.write_bytes(_record_of(start, _facts_of(start, assumed)))


def _facts_of(start: Position, assumed: Iterable[Assumption]) -> Iterator[bytes]:
    (width, _), area, entry = start.size, start.size.area, _entry(start)
    for position, lower, upper in assumed:
        for prover, margin in ((Side.BLACK, lower), (Side.WHITE, -upper)):
            if margin > -area:
                sets = (
                    sum(1 << cell.row * width + cell.column for cell in position.stones(side))
                    for side in (prover, prover.opponent)
                )
                state = (position.to_move is prover) + 2 * position.passes
                stones = (each.to_bytes(set_bytes(area), "little") for each in sets)
                yield entry.pack(*stones, state, margin, 0)[:-4]


def _record_of(start: Position, facts: Iterable[bytes]) -> bytes:
    data = bytearray(_header(start))
    running_sum = zlib.adler32(data)
    for fact in facts:
        running_sum = zlib.adler32(fact, running_sum)
        data += fact + running_sum.to_bytes(4, "little")
    return bytes(data)


def _header(position: Position) -> bytes:
    return b"smallboard facts" + bytes([RECORD_VERSION]) + rules_of(position)


def _entry(position: Position) -> struct.Struct:
    size = set_bytes(position.size.area)
    return struct.Struct(f"<{size}s{size}sBbI")


def _damage(path: Path, sound_facts: int, sound_bytes: int) -> CheckpointError:
    return CheckpointError(
        f"the checker's record {path} is damaged at fact {sound_facts + 1}, and is left as it is: "
        f"restore it from a copy, or cut it to {sound_bytes} bytes to keep the facts before that"
    )
