"""A position, and the interface through which it asks its game for the rules."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar

from smallboard.errors import MoveError, PositionError, quoted
from smallboard.games import notation
from smallboard.games.grid import Cell, Side, Size, cells, on_board
from smallboard.games.move import Move

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Game(ABC):
    """A game with its rule options, which are the fields of the subclass.

    Callers use `position`; the methods with an underscore are the rules, which `Position` applies.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    _has_slides: ClassVar[bool] = False

    @property
    def options(self) -> dict[str, int | str | None]:
        """The rule options by name, such as ``{"drops": 4}``."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def position(self, text: str) -> Position:
        """Read a position, or a size such as ``"5x5"`` for the empty board."""
        if not isinstance(text, str):
            raise PositionError(f"a position is text such as '5x5', not {quoted(text)}")
        diagram = notation.read_position(text)
        game = self._for_size(diagram.size)
        if diagram.rules not in (None, rules := game._heading(diagram.size)):
            raise PositionError(
                f"the board is headed {quoted(diagram.rules)}, but the rules in force are "
                f"{quoted(rules)}: give the same game and options"
            )
        return game._position_in(diagram)

    def _heading(self, size: Size) -> str:
        """The rules in words, as above a drawn board."""
        options = "".join(f", {name} {value}" for name, value in self.options.items())
        return f"{self.title} {size}{options}"

    def _position_in(self, diagram: notation.Diagram) -> Position:
        """The one position that the rules allow, of those that the diagram could mean."""
        size, black, white, turn, _ = diagram
        allowed, refusals = [], []
        for side in [turn.side] if turn.side else Side:
            for passes in (0, 2) if turn.is_over and not turn.passes else (turn.passes,):
                position = Position(self, size, black, white, side, passes)
                try:
                    self._check(position)
                except PositionError as refusal:
                    refusals.append(refusal)
                else:
                    allowed.append(position)
        if not allowed:
            raise refusals[0]
        if turn.is_over and not (allowed := [each for each in allowed if each.is_over]):
            raise PositionError("the game is said to be over, and is not: give the side to move")
        # Black starts, and in a finished game the side makes no difference.
        if len(allowed) == 1 or not (black or white or turn.passes) or allowed[0].is_over:
            return allowed[0]
        raise PositionError(
            "the side to move is missing, and it could be either: add x or o after the rows"
        )

    def _for_size(self, size: Size) -> Game:
        """This game with every option settled for a board of `size`."""
        return self

    @abstractmethod
    def _check(self, position: Position) -> None:
        """Raise PositionError if the rules refuse the position."""

    @abstractmethod
    def _is_over(self, position: Position) -> bool: ...

    @abstractmethod
    def _score(self, position: Position) -> int:
        """Black's points minus White's, were the game to end now."""

    @abstractmethod
    def _moves(self, position: Position) -> list[Move]:
        """The legal moves of an unfinished game."""

    @abstractmethod
    def _objection(self, position: Position, move: Move) -> str | None:
        """Why `move`, whose cells are on the board, is illegal; None if it is legal."""

    @abstractmethod
    def _after(self, position: Position, move: Move) -> Position:
        """The position that a legal move leads to."""


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """An immutable position under one set of rules. Make one with `Game.position`."""

    game: Game
    size: Size
    black: frozenset[Cell]
    white: frozenset[Cell]
    to_move: Side
    passes: int
    """How many passes in a row led here, in games where that matters."""

    def __str__(self) -> str:
        return notation.write_position(self.size, self.black, self.white, self.to_move, self.passes)

    def __repr__(self) -> str:
        return f"{self.game!r}.position({str(self)!r})"

    @property
    def is_over(self) -> bool:
        return self.game._is_over(self)

    @property
    def final_score(self) -> int | None:
        """Black's points minus White's; None until the game is over."""
        return self.game._score(self) if self.is_over else None

    @property
    def board(self) -> NDArray[np.int8]:
        """A new array of the rows as drawn, top row first: 1 Black, -1 White, 0 empty."""
        import numpy as np  # here, as importing it takes longer than a small solve

        board = np.zeros((self.size.height, self.size.width), dtype=np.int8)
        for side in Side:
            for column, row in self.stones(side):
                board[-1 - row, column] = side.sign
        return board

    def stones(self, side: Side) -> frozenset[Cell]:
        return self.black if side is Side.BLACK else self.white

    def empty_cells(self) -> list[Cell]:
        taken = self.black | self.white
        return [cell for cell in cells(self.size) if cell not in taken]

    def moves(self) -> list[Move]:
        """The legal moves; none once the game is over."""
        return [] if self.is_over else self.game._moves(self)

    def play(self, move: Move | str) -> Position:
        """The position after `move`. Raises MoveError, saying why, if it is illegal."""
        written = notation.read_move(str(move))
        if isinstance(move, Move) and move != written:
            raise MoveError("a move is a pass, a placement, or a placement with a whole slide")
        move = written
        if objection := self._objection(move):
            raise MoveError(f"{move} is illegal: {objection}")
        return self.game._after(self, move)

    def _objection(self, move: Move) -> str | None:
        if self.is_over:
            return "the game is over"
        for cell in filter(None, move):
            if not on_board(self.size, cell):
                return f"{cell} is off the {self.size} board"
        return self.game._objection(self, move)

    def _next_turn(self, own: frozenset[Cell], passes: int = 0) -> Position:
        """The other side's turn, after a move that leaves the mover with the stones `own`."""
        black, white = (own, self.white) if self.to_move is Side.BLACK else (self.black, own)
        return Position(self.game, self.size, black, white, self.to_move.opponent, passes)


def check_position(position: object) -> None:
    """Refuse anything else that a caller passes for a position, such as its text."""
    if not isinstance(position, Position):
        raise PositionError(
            f"expected a position, such as Wong().position('5x5'), not {quoted(position)}"
        )


def after_moves(position: Position, text: str, source: str) -> Position:
    """The position after a list of moves. An error names the move, and the list as `source`."""
    moves = notation.read_moves(text, slides=position.game._has_slides)
    for number, move in enumerate(moves, start=1):
        try:
            position = position.play(move)
        except MoveError as error:
            raise MoveError(f"move {number} of {source}: {error}") from None
    return position
