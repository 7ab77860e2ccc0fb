"""Reads and writes sizes, positions and moves. Knows the notation, and nothing of the rules.

Each thing is written in one way. docs/reference/input.md lists the other ways that are read.
"""

from smallboard.games.notation.komi import read_komi
from smallboard.games.notation.marks import EMPTY_MARK, MARKS, NINTH_COLUMN
from smallboard.games.notation.moves import Number, WrittenMove, read_move
from smallboard.games.notation.positions import (
    LONGEST_POSITION,
    Diagram,
    read_position,
    write_position,
)
from smallboard.games.notation.records import read_moves, read_record
from smallboard.games.notation.sizes import read_size, supported
from smallboard.games.notation.turns import Turn, joined, read_turn

__all__ = [
    "EMPTY_MARK",
    "LONGEST_POSITION",
    "MARKS",
    "NINTH_COLUMN",
    "Diagram",
    "Number",
    "Turn",
    "WrittenMove",
    "joined",
    "read_komi",
    "read_move",
    "read_moves",
    "read_position",
    "read_record",
    "read_size",
    "read_turn",
    "supported",
    "write_position",
]
