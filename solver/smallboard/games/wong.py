"""The rules of Wong's Game, written to be checked by eye."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from smallboard.errors import OptionError, PositionError, quoted
from smallboard.games.grid import ALL_DIRECTIONS, Cell, Side, Size, neighbours
from smallboard.games.move import PASS, Move
from smallboard.games.position import Game, Position


@dataclass(frozen=True)
class Wong(Game):
    """Wong's Game: drop `drops` stones each anywhere, then grow. The most stones win.

    `drops` defaults to one less than the board's shorter side.
    """

    name: ClassVar[str] = "wong"
    title: ClassVar[str] = "Wong's Game"

    drops: int | None = None

    def __post_init__(self) -> None:
        if self.drops is not None and (type(self.drops) is not int or self.drops < 1):
            raise OptionError(f"drops must be a whole number from 1, not {quoted(self.drops)}")

    def _for_size(self, size: Size) -> Game:
        if self.drops is None:
            drops = min(size) - 1
            # A subclass that keeps the name has these rules, and so may use their tables.
            return Wong(drops) if self.name == Wong.name else replace(self, drops=drops)
        if self.drops > size.area // 2:
            raise OptionError(
                f"drops is at most half the cells: {size.area // 2} on {size}, not {self.drops}"
            )
        return self

    def _check(self, position: Position) -> None:
        if position.passes:
            raise PositionError("a position of Wong's Game takes no 'pass' suffix: remove it")
        black, white = len(position.black), len(position.white)
        lead = 0 if position.to_move is Side.BLACK else 1
        if self._is_placing(position) and black - white != lead:
            raise PositionError(
                f"placement cannot lead to {black} black and {white} white stones with "
                f"{position.to_move.title()} to move: the sides alternate, Black first, "
                f"until each has {self.drops}"
            )

    def _is_over(self, position: Position) -> bool:
        return not any(cell for side in Side for cell in self._playable(position, side))

    def _moves(self, position: Position) -> list[Move]:
        return [Move(cell) for cell in self._playable(position, position.to_move)] or [PASS]

    def _objection(self, position: Position, move: Move) -> str | None:
        if move.place is None:
            cell = next(self._playable(position, position.to_move), None)
            return f"a player who can move must, and {cell} is legal" if cell else None
        if move.slide_from is not None:
            return "stones do not slide in Wong's Game"
        if move.place in position.black | position.white:
            return f"{move.place} is taken"
        if not (self._is_placing(position) or _can_grow(position, position.to_move, move.place)):
            return f"a new stone needs two {position.to_move} stones among its eight neighbours"
        return None

    def _after(self, position: Position, move: Move) -> Position:
        own = position.stones(position.to_move)
        return position._next_turn(own if move.place is None else own | {move.place})

    def _is_placing(self, position: Position) -> bool:
        assert self.drops is not None, "a position's game has its options settled"
        return min(len(position.black), len(position.white)) < self.drops

    def _playable(self, position: Position, side: Side) -> Iterator[Cell]:
        is_placing = self._is_placing(position)
        for cell in position.empty_cells():
            if is_placing or _can_grow(position, side, cell):
                yield cell


def _can_grow(position: Position, side: Side, cell: Cell) -> bool:
    return len(position.stones(side) & neighbours(position.size, cell, ALL_DIRECTIONS)) >= 2
