"""Reads the checker's record. Only the checker adds to it."""

import logging
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from smallboard.errors import CheckpointError
from smallboard.games.position import Position
from smallboard.proof.certificates.encoding import rules_of, set_bytes
from smallboard.proof.graph import Node

RECORD_VERSION = 1

_log = logging.getLogger(__name__)


class RecordedFact(NamedTuple):
    """A fact, as the engine would have it from a test."""

    node: Node
    target: int
    bound: int


def recorded(path: Path, position: Position) -> Iterator[RecordedFact]:
    """The facts in order. A crash can tear only the end, so any other damage is refused."""
    if not path.exists():
        return
    size = set_bytes(position.size.area)
    entry = struct.Struct(f"<{size}s{size}sBbI")
    expected = b"smallboard facts" + bytes([RECORD_VERSION]) + rules_of(position)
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


def _damage(path: Path, sound_facts: int, sound_bytes: int) -> CheckpointError:
    return CheckpointError(
        f"the checker's record {path} is damaged at fact {sound_facts + 1}, and is left as it is: "
        f"restore it from a copy, or cut it to {sound_bytes} bytes to keep the facts before that"
    )
