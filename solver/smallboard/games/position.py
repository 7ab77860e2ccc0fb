"""A position, and the interface through which it asks its game for the rules."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from inspect import getattr_static
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from smallboard.errors import MoveError, PositionError, quoted
from smallboard.games import notation, parts
from smallboard.games.grid import MAX_SIDE, Cell, Side, Size, cell_at, cells
from smallboard.games.move import Move
from smallboard.games.proof_shape import ProofShape

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = "NDArray[Any]"


class MissingSideError(PositionError):
    """The position would be sound with either side to move, and names neither."""


@dataclass(frozen=True)
class Game(ABC):
    """A game with its rule options, which are the fields of the subclass.

    Callers need only `position`, `name`, `title` and `options`. The rest are the rules, which
    `Position` applies, and what the solver needs to know of a game.
    """

    name: ClassVar[str]
    """As on the command line, such as ``"wong"``."""
    title: ClassVar[str]
    """The name for people."""
    summary: ClassVar[str] = ""
    """The rules in a few sentences, in which an option's name in braces stands for its value."""
    has_slides: ClassVar[bool] = False
    proof_shape: ClassVar[ProofShape] = ProofShape()

    @property
    def options(self) -> dict[str, int | str | None]:
        """The rule options by name, such as ``{"drops": 4}``."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def position(
        self,
        text: str | ArrayLike,
        *,
        to_move: Side | str | int | None = None,
        passes: int = 0,
    ) -> Position:
        """Read a position, a size such as ``"5x5"``, or an array such as `Position.board`.

        `to_move` is ``"black"`` or 1, or ``"white"`` or -1. It and `passes` supply what an array
        or the text leaves out.
        """
        _refuse_other_rules(type(self))
        if isinstance(text, str):
            diagram = notation.read_position(text)
        else:
            diagram = notation.Diagram(*parts.stones_in_array(text), notation.Turn())
        game = self.for_size(diagram.size)
        if diagram.rules is not None and diagram.rules != (rules := game.heading(diagram.size)):
            raise PositionError(
                f"the board is headed {quoted(diagram.rules)}, but the rules in force are "
                f"{quoted(rules)}: give the same game and options"
            )
        if to_move is not None or passes != 0:
            side = None if to_move is None else parts.checked_side(to_move)
            given = notation.Turn(side, parts.checked_passes(passes))
            diagram = diagram._replace(turn=notation.joined(diagram.turn, given))
        if position := game._position_in(diagram):
            return position
        mend = "add x or o after the rows" if isinstance(text, str) else "give to_move"
        raise MissingSideError(f"the side to move is missing, and it could be either: {mend}")

    def heading(self, size: Size) -> str:
        """The rules in words, as above a drawn board."""
        options = "".join(f", {name} {value}" for name, value in self.options.items())
        return f"{self.title} {size}{options}"

    def _position_in(self, diagram: notation.Diagram) -> Position | None:
        """The position that the diagram means; None if the rules allow either side to move."""
        size, black, white, turn, _ = diagram
        allowed, refusals = [], []
        for side in [turn.side] if turn.side else Side:
            for passes in (0, 2) if turn.is_over and not turn.passes else (turn.passes,):
                position = unchecked_position(self, size, black, white, side, passes)
                try:
                    self.check(position)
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
        return None

    def for_size(self, size: Size) -> Game:
        """This game with every option settled for a board of `size`."""
        return self

    def counted(self, position: Position, side: Side) -> frozenset[Cell]:
        """The cells that would each give `side` a point, were the game to end now."""
        return position.stones(side)

    def score(self, position: Position) -> int:
        """Black's points minus White's, were the game to end now."""
        return len(self.counted(position, Side.BLACK)) - len(self.counted(position, Side.WHITE))

    def suspect_rows(self, boards: Array, sides: Array, passes: Array) -> Array:
        """Marks those of many positions that `check` must see, as it may refuse them."""
        return sides.astype(bool)

    @abstractmethod
    def check(self, position: Position) -> None:
        """Raise PositionError if the rules refuse the position."""

    @abstractmethod
    def is_over(self, position: Position) -> bool: ...

    @abstractmethod
    def moves(self, position: Position) -> list[Move]:
        """The legal moves of an unfinished game."""

    @abstractmethod
    def objection(self, position: Position, move: Move) -> str | None:
        """Why `move`, whose cells are on the board, is illegal; None if it is legal."""

    @abstractmethod
    def after(self, position: Position, move: Move) -> Position:
        """The position that a legal move leads to."""


GAMES: dict[str, type[Game]] = {}
"""By name, the games that the solver has an engine for. The package's `__init__` lists them."""


@dataclass(frozen=True, slots=True, repr=False)
class Position:
    """An immutable position under one set of rules. Make one with `Game.position`.

    The constructor and `dataclasses.replace` make the same checks, and raise PositionError.
    """

    game: Game
    size: Size
    black: frozenset[Cell]
    white: frozenset[Cell]
    to_move: Side
    passes: int
    """How many passes in a row led here, in games where that matters."""

    def __post_init__(self) -> None:
        if not isinstance(self.game, Game):
            raise PositionError(f"expected a game, such as Wong(), not {quoted(self.game)}")
        _refuse_other_rules(type(self.game))
        if type(self) is not Position:
            _refuse_overrides(type(self), Position, vars(Position))
        size = parts.checked_size(self.size)
        black, white = (parts.checked_stones(size, each) for each in (self.black, self.white))
        if both := black & white:
            raise PositionError(f"{min(both)} holds both a black and a white stone")
        side, passes = parts.checked_side(self.to_move), parts.checked_passes(self.passes)
        self._fill(self.game.for_size(size), size, black, white, side, passes)
        self.game.check(self)

    def _fill(self, *values: object) -> None:
        for name, value in zip(_FIELDS, values, strict=False):
            object.__setattr__(self, name, value)

    def __str__(self) -> str:
        return notation.write_position(self.size, self.black, self.white, self.to_move, self.passes)

    def __repr__(self) -> str:
        return f"{self.game!r}.position({str(self)!r})"

    def _repr_svg_(self) -> str:
        """The board as a picture, which notebooks show."""
        from smallboard.games.picture import picture  # here, as few programs draw

        return picture(diagram_of(self))

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self.game.is_over(self)

    @property
    def is_empty(self) -> bool:
        """Whether nothing has been played yet: no stone, and no pass."""
        return not (self.black or self.white or self.passes)

    @property
    def final_score(self) -> int | None:
        """Black's points minus White's; None until the game is over."""
        return self.game.score(self) if self.is_over else None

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
        """The cells that hold this side's stones."""
        return self.black if side is Side.BLACK else self.white

    def empty_cells(self) -> list[Cell]:
        """The cells that hold no stone, row by row from a1."""
        taken = self.black | self.white
        return [cell for cell in cells(self.size) if cell not in taken]

    def moves(self) -> list[Move]:
        """The legal moves; none once the game is over."""
        return [] if self.is_over else self.game.moves(self)

    def play(self, move: Move | str) -> Position:
        """The position after `move`. Raises MoveError, saying why, if it is illegal."""
        if not isinstance(move, Move):
            move = notation.read_move(str(move))
        named = parts.cells_named(move)
        if objection := self._objection(move, named):
            raise MoveError(f"{move} is illegal: {objection}")
        return self.game.after(self, Move(*map(cell_at(self.size).get, named)))

    def _objection(self, move: Move, named: tuple[Cell, ...]) -> str | None:
        if self.is_over:
            return "the game is over"
        for cell in named:
            if cell not in cell_at(self.size):
                skips_i = cell.column == self.size.width == MAX_SIDE
                hint = f", and {notation.NINTH_COLUMN}" if skips_i else ""
                return f"{cell} is off the {self.size} board{hint}"
        return self.game.objection(self, move)


_FIELDS = tuple(field.name for field in fields(Position))


def unchecked_position(
    game: Game,
    size: Size,
    black: frozenset[Cell],
    white: frozenset[Cell],
    to_move: Side,
    passes: int,
) -> Position:
    """For parts that are known to be sound, as after a legal move."""
    position = object.__new__(Position)
    position._fill(game, size, black, white, to_move, passes)
    return position


def next_turn(position: Position, own: frozenset[Cell], passes: int = 0) -> Position:
    """The other side's turn, after a move that leaves the mover with the stones `own`."""
    mover = position.to_move
    black, white = (own, position.white) if mover is Side.BLACK else (position.black, own)
    return unchecked_position(position.game, position.size, black, white, mover.opponent, passes)


def diagram_of(position: Position) -> notation.Diagram:
    """All that a picture of the position shows."""
    turn = notation.Turn(position.to_move, position.passes, position.is_over)
    rules = position.game.heading(position.size)
    return notation.Diagram(position.size, position.black, position.white, turn, rules)


def check_position(position: object) -> None:
    """Refuse what the solver and the tables cannot answer for, such as a position's text."""
    if not isinstance(position, Position):
        raise PositionError(
            f"expected a position, such as Wong().position('5x5'), not {quoted(position)}"
        )
    if position.game.name not in GAMES:
        raise PositionError(f"the solver has no engine for the game {quoted(position.game.name)}")


@cache
def _refuse_other_rules(kind: type[Game]) -> None:
    """The engine, the tables and the service know a game by its name, and never run its methods."""
    if original := GAMES.get(kind.name):
        no_rules = {"name", "title", "position", *(field.name for field in fields(original))}
        _refuse_overrides(kind, original, set(dir(original)) - no_rules)


def _refuse_overrides(kind: type, original: type, names: Iterable[str]) -> None:
    for name in sorted(names):
        is_pythons = name.startswith(("__", "_abc_"))
        if not is_pythons and getattr_static(kind, name, None) is not getattr_static(
            original, name
        ):
            raise PositionError(
                f"{kind.__name__} changes {name}, but would be solved by the rules of "
                f"{original.__name__}: other rules need a game with a name and an engine of its own"
            )
