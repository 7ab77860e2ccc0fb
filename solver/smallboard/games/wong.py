"""The rules of Wong's Game, written to be checked by eye."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from smallboard.errors import OptionError, PositionError
from smallboard.games.grid import ALL_DIRECTIONS, Cell, Side, Size, neighbours
from smallboard.games.move import PASS, Move
from smallboard.games.position import Array, Game, Position, next_turn
from smallboard.games.proof_shape import ProofShape
from smallboard.options import check_whole


@dataclass(frozen=True)
class Wong(Game):
    """Wong's Game: drop `drops` stones each anywhere, then grow. The most stones win.

    `drops` defaults to one less than the board's shorter side.
    """

    name: ClassVar[str] = "wong"
    title: ClassVar[str] = "Wong's Game"
    summary: ClassVar[str] = (
        "The first stones go anywhere, {drops} each. After that a new stone needs two of its "
        "colour among its eight neighbours. The side with more stones wins."
    )
    # The decay is fitted to the 6x6 start, and the rest to solves of up to 7x7.
    proof_shape: ClassVar[ProofShape] = ProofShape(
        decay=0.5, power=0.67, large_tree=5e7, large_power=0.73, doubt=0.08
    )

    drops: int | None = None

    def __post_init__(self) -> None:
        if self.drops is not None:
            check_whole("drops", self.drops, 1)

    def for_size(self, size: Size) -> Game:
        if self.drops is None:
            drops = min(size) - 1
            # A subclass that keeps the name has these rules, and so may use their tables.
            return Wong(drops) if self.name == Wong.name else replace(self, drops=drops)
        if self.drops > size.area // 2:
            raise OptionError(
                f"drops is at most half the cells: {size.area // 2} on {size}, not {self.drops}"
            )
        return self

    def check(self, position: Position) -> None:
        if position.passes:
            raise PositionError("a position of Wong's Game takes no 'pass' suffix: remove it")
        black, white = len(position.black), len(position.white)
        lead = 0 if position.to_move is Side.BLACK else 1
        if self.is_placing(position) and black - white != lead:
            raise PositionError(
                f"placement cannot lead to {black} black and {white} white stones with "
                f"{position.to_move.title()} to move: the sides alternate, Black first, "
                f"until each has {self.drops}"
            )

    def suspect_rows(self, boards: Array, sides: Array, passes: Array) -> Array:
        import numpy as np

        lead, stones = np.einsum("ijk->i", boards), np.einsum("ijk,ijk->i", boards, boards)
        is_placing = (stones - np.abs(lead)) // 2 < self.drops
        return np.asarray((passes > 0) | is_placing & (lead != (sides < 0)))

    def is_over(self, position: Position) -> bool:
        return not any(cell for side in Side for cell in self._playable(position, side))

    def moves(self, position: Position) -> list[Move]:
        return [Move(cell) for cell in self._playable(position, position.to_move)] or [PASS]

    def objection(self, position: Position, move: Move) -> str | None:
        if move.place is None:
            cell = next(self._playable(position, position.to_move), None)
            return f"a player who can move must, and {cell} is legal" if cell else None
        if move.slide_from is not None:
            return "stones do not slide in Wong's Game"
        if move.place in position.black | position.white:
            return f"{move.place} is taken"
        if not (self.is_placing(position) or _can_grow(position, position.to_move, move.place)):
            return f"a new stone needs two {position.to_move} stones among its eight neighbours"
        return None

    def after(self, position: Position, move: Move) -> Position:
        own = position.stones(position.to_move)
        return next_turn(position, own if move.place is None else own | {move.place})

    def is_placing(self, position: Position) -> bool:
        assert self.drops is not None, "a position's game has its options settled"
        return min(len(position.black), len(position.white)) < self.drops

    def _playable(self, position: Position, side: Side) -> Iterator[Cell]:
        is_placing = self.is_placing(position)
        for cell in position.empty_cells():
            if is_placing or _can_grow(position, side, cell):
                yield cell


def _can_grow(position: Position, side: Side, cell: Cell) -> bool:
    return len(position.stones(side) & neighbours(position.size, cell, ALL_DIRECTIONS)) >= 2
