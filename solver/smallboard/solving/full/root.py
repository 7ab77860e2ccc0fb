"""A position that is asked about: its moves, with what the published tables say of them."""

from collections.abc import Sequence
from functools import reduce

from smallboard.engine.search.alphabeta import Search
from smallboard.errors import ContradictionError, MoveError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.proof.branch import Branch, bounds_of, branches_of, favourite_of, securing_of
from smallboard.solving.findings import SpelledMoves, spelled_moves
from smallboard.solving.request import Aim
from smallboard.tables.entry import Bounds, TableKey, for_side
from smallboard.tables.table_set import TableSet

_EMPTY_BOARD = TableKey(0, 0, 0, Side.BLACK)


class Root:
    """Margins are the mover's."""

    def __init__(self, position: Position, search: Search, tables: TableSet) -> None:
        self.position = position
        self._game = search.game
        self._tables = tables
        self._as_given = self._game.node(position)
        self.node = self._game.canonical(self._as_given)
        self.branches = branches_of(search, self._as_given, effort=0)
        side = position.to_move
        self._reading = (
            tables.read_with_carried(TableKey(*self._as_given, side)) if tables else None
        )
        self._held = {
            branch: for_side(side, bounds)
            for branch in (self.branches if tables else ())
            if (bounds := tables.bounds(TableKey(*branch.node, side.opponent)))
        }
        self.uses_tables = bool(self._reading or self._held)
        self.vouched = self._claim(self._reading and self._reading.margins)
        """The margin that a table says the mover is sure of, perhaps with no move to secure it."""
        self._table_line = self._reading.line if self._reading else ()
        self._table_move: tuple[Branch, Move] | None = None
        try:
            reduce(Position.play, self._table_line, position)
            self._take_in_tables()
        except (MoveError, ContradictionError) as error:
            raise tables.doubt() from error

    @property
    def bounds(self) -> Bounds:
        """Of an unfinished game."""
        lower, upper = bounds_of(self.branches)
        if self.vouched is None:
            return Bounds(lower, upper)
        if self.vouched > upper:
            raise ContradictionError(f"two proofs disagree about {self.position!r}: trust neither")
        return Bounds(max(lower, self.vouched), upper)

    @property
    def is_secured(self) -> bool:
        """Whether some move is proven to secure the lower bound."""
        return not self.branches or self.bounds.lower == bounds_of(self.branches)[0]

    @property
    def follows_table(self) -> bool:
        """Whether a table gives a move, and no other is proven to secure more."""
        return self._table_move is not None and self._table_move[0].lower == self.bounds.lower

    def is_held(self, aim: Aim, every_move: bool) -> bool:
        """Whether the tables alone meet the aim, so that no search could have been needed."""
        held = [self._reading and self._reading.margins]
        if every_move:
            held += map(self._held.get, self.branches)
        return all(margins and aim.is_met_by(*margins) for margins in held)

    def published(self) -> int | None:
        """The margin that the tables say the mover's side is sure of from the empty board.

        It is only ever a target, so it can mislead no proof.
        """
        bounds = self._tables.bounds(_EMPTY_BOARD)
        return self._claim(bounds and for_side(self.position.to_move, bounds))

    def moves_of(self, branch: Branch) -> list[Move]:
        return [move for code in branch.codes for move in self._game.moves(self._as_given, code)]

    def spelled_moves(self) -> SpelledMoves:
        return spelled_moves(self._game, self._as_given, self.branches)

    def best_branch(self) -> Branch:
        """One that secures the lower bound, or else the published one, or else the likeliest to.

        A table's comes first, as only that one stays inside a strategy.
        """
        if self._table_move and self.follows_table:
            return self._table_move[0]
        best = securing_of(self.branches)
        if self.is_secured or ((target := self.published()) is not None and best.lower >= target):
            return best
        lower = self.bounds.lower
        return favourite_of([branch for branch in self.branches if branch.is_open(lower)])

    def best_play(self) -> Sequence[Move]:
        """The line that a table has, or else just the best move. Of an unfinished game."""
        return self._table_line or [self.best_move()]

    def best_move(self) -> Move:
        """Of an unfinished game. It need not begin the line that a table has."""
        if self._table_move and self.follows_table:
            return self._table_move[1]
        return min(self.moves_of(self.best_branch()), key=str)

    def _claim(self, margins: Bounds | None) -> int | None:
        """The lower bound, unless it is true of any game."""
        return margins.lower if margins and margins.lower > -self.position.size.area else None

    def _take_in_tables(self) -> None:
        for branch, margins in self._held.items():
            branch.narrow(*margins)
        if self._reading is None:
            return
        (lower, upper), move, line = self._reading
        for branch in self.branches:
            branch.narrow(upper=upper)
            moves = self.moves_of(branch) if move else ()
            if len(self.branches) == 1 or move in moves or (line and line[0] in moves):
                branch.narrow(lower=lower)
            if move and move in moves and self.vouched is not None:
                self._table_move = branch, move
