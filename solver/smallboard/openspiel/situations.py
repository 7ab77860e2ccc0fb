"""What an OpenSpiel state holds. It never changes, so the clones of a state share it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cache
from typing import Self

from smallboard.games.grid import MAX_SIDE, Cell, Side
from smallboard.games.position import Position, unchecked_position
from smallboard.games.wong import Wong
from smallboard.openspiel.actions import Actions

_SIDES = (Side.BLACK, Side.WHITE)


class Situation(ABC):
    """A position, the number of the player to move, and that player's actions in order."""

    actions: Actions
    player: int
    legal: list[int]

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    @abstractmethod
    def position(self) -> Position: ...

    @abstractmethod
    def after(self, action: int) -> Situation:
        """The situation that a legal action leads to."""


class PlainSituation(Situation):
    """Asks the rules in `smallboard.games`, and so suits any game."""

    def __init__(self, position: Position, actions: Actions) -> None:
        self._position = position
        self.actions = actions
        self.player = _SIDES.index(position.to_move)
        self.legal = sorted(map(actions.numbers.__getitem__, position.moves()))

    @property
    def position(self) -> Position:
        return self._position

    def after(self, action: int) -> Situation:
        position = self._position
        return PlainSituation(
            position.game.after(position, self.actions.moves[action]), self.actions
        )


class WongSituation(Situation):
    """Wong's Game on bit sets, in which an action's number is its cell's bit.

    With the plain rules, random playouts are too slow for MCTS to be a fair opponent.
    """

    def __init__(self, game: Wong, actions: Actions, own: int, other: int, player: int) -> None:
        self._game, self._own, self._other = game, own, other
        self.actions = actions
        self.player = player
        width, area = actions.size.width, len(actions.cells)
        empty = (1 << area) - 1 & ~(own | other)
        assert game.drops is not None, "a position's game has its options settled"
        if own.bit_count() < game.drops:
            self.legal = _bits(empty)
        elif playable := empty & _beside_two(own, width):
            self.legal = _bits(playable)
        else:
            self.legal = [area] if empty & _beside_two(other, width) else []

    @classmethod
    def of(cls, position: Position, actions: Actions) -> Self:
        assert isinstance(position.game, Wong)
        own, other = (
            sum(1 << actions.cells.index(cell) for cell in position.stones(side))
            for side in (position.to_move, position.to_move.opponent)
        )
        return cls(position.game, actions, own, other, _SIDES.index(position.to_move))

    @property
    def position(self) -> Position:
        own, other = self._cells(self._own), self._cells(self._other)
        black, white = (other, own) if self.player else (own, other)
        side = _SIDES[self.player]
        return unchecked_position(self._game, self.actions.size, black, white, side, 0)

    def after(self, action: int) -> Situation:
        stone = 1 << action if action < len(self.actions.cells) else 0
        return WongSituation(
            self._game, self.actions, self._other, self._own | stone, 1 - self.player
        )

    def _cells(self, stones: int) -> frozenset[Cell]:
        return frozenset(self.actions.cells[bit] for bit in _bits(stones))


def _beside_two(stones: int, width: int) -> int:
    """The cells with two or more of `stones` among their neighbours, if they hold none."""
    first_column = _first_column(width)
    left, right = (stones & ~first_column) >> 1, stones << 1 & ~first_column
    one, two = left | stones | right, left & right | stones & (left | right)  # in a row of three
    above, below = one << width, one >> width
    return two | two << width | two >> width | above & below | one & (above | below)


@cache
def _first_column(width: int) -> int:
    return sum(1 << row * width for row in range(MAX_SIDE + 1))


def _bits(bits: int) -> list[int]:
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found
