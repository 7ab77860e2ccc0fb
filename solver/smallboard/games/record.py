"""Plays through the record of a game."""

from collections.abc import Iterable
from typing import NamedTuple

from smallboard.errors import MoveError
from smallboard.games.move import PASS, Move
from smallboard.games.notation import read_move, read_moves
from smallboard.games.position import Position


class Record(NamedTuple):
    positions: list[Position]
    """The start, and then the position after each move."""
    moves: list[Move]


def replay(start: Position, moves: str | Iterable[Move | str], source: str = "") -> Record:
    """An error gives the move's number, and names the list as `source`.

    Passes after the end are left out: people close a record with them whatever the rules say.
    """
    if isinstance(moves, str):
        moves = read_moves(moves, slides=start.game._has_slides)
    positions, played = [start], []
    for number, written in enumerate(moves, start=1):
        try:
            move = written if isinstance(written, Move) else read_move(str(written))
            if move != PASS or not positions[-1].is_over:
                positions.append(positions[-1].play(move))
                played.append(move)
        except MoveError as error:
            raise MoveError(f"move {number}{source and ' of '}{source}: {error}") from None
    return Record(positions, played)


def after_moves(start: Position, moves: str | Iterable[Move | str], source: str = "") -> Position:
    """Where `replay` ends."""
    return replay(start, moves, source).positions[-1]
