"""A position that is asked about: its moves, with what the published tables say of them."""

from collections.abc import Sequence
from functools import reduce

from smallboard.engine.search.alphabeta import Search
from smallboard.errors import ContradictionError, MoveError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.proof.branch import Branch, bounds_of, branches_of, favourite_of, securing_of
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
        self._entry = tables.entry(position) if tables else None
        self.vouched = self._claim(self._entry.bounds if self._entry else None)
        """The margin that a table says the mover is sure of, perhaps with no move to secure it."""
        self._stored: Branch | None = None
        self._stored_moves: Sequence[Move] = ()
        try:
            reduce(Position.play, self._table_line, position)
        except MoveError as error:
            raise tables.doubt() from error
        if tables:
            self._consult_tables()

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
        return self._stored is not None and self._stored.lower == self.bounds.lower

    @property
    def table_margin(self) -> Bounds | None:
        return for_side(self.position.to_move, self._entry.bounds) if self._entry else None

    def table_margin_of(self, branch: Branch) -> Bounds | None:
        side = self.position.to_move
        bounds = self._tables.bounds(TableKey(*branch.node, side.opponent))
        return for_side(side, bounds) if bounds else None

    def published(self) -> int | None:
        """The margin that the tables say the mover's side is sure of from the empty board."""
        has_answered = self._tables.has_answered
        bounds = self._tables.bounds(_EMPTY_BOARD)
        self._tables.has_answered = has_answered  # it is only a target, so it can mislead no proof
        return self._claim(bounds)

    def moves_of(self, branch: Branch) -> list[Move]:
        return [move for code in branch.codes for move in self._game.moves(self._as_given, code)]

    def spelled_moves(self) -> list[tuple[Branch, Move]]:
        """Every legal move, with its branch."""
        spell, node = self._game.moves, self._as_given
        return [
            (branch, move)
            for branch in self.branches
            for code in branch.codes
            for move in spell(node, code)
        ]

    def first_move_of(self, branch: Branch) -> Move:
        return min(self.moves_of(branch), key=str)

    def best_branch(self) -> Branch:
        """One that secures the lower bound, or else the published one, or else the likeliest to.

        A table's comes first, as only that one stays inside a strategy.
        """
        if self._stored and self.follows_table:
            return self._stored
        best = securing_of(self.branches)
        if self.is_secured or ((target := self.published()) is not None and best.lower >= target):
            return best
        lower = self.bounds.lower
        return favourite_of([branch for branch in self.branches if branch.is_open(lower)])

    def best_play(self) -> Sequence[Move]:
        """The line that a table has, or else just the best move, if the game is not over."""
        if self._table_line or not self.branches:
            return self._table_line
        return [self.best_move()]

    def best_move(self) -> Move:
        """Of an unfinished game. It need not begin the line that a table has."""
        if self.follows_table:
            return self._stored_moves[0]
        return self.first_move_of(self.best_branch())

    @property
    def _table_line(self) -> tuple[Move, ...]:
        """Best play, as far as the tables have it."""
        return self._entry.line if self._entry and self._entry.bounds.score is not None else ()

    def _claim(self, bounds: Bounds | None) -> int | None:
        """The mover's lower bound, unless it is true of any game."""
        if bounds is None:
            return None
        lower = for_side(self.position.to_move, bounds).lower
        return lower if lower > -self.position.size.area else None

    def _consult_tables(self) -> None:
        margin = self.table_margin
        if self._entry:
            self._stored_moves = self._tables.for_play(TableKey.of(self.position), self._entry).line
        securing = {*self._stored_moves[:1], *self._table_line[:1]}
        for branch in self.branches:
            if held := self.table_margin_of(branch):
                branch.narrow(*held)
            if margin:
                branch.narrow(upper=margin.upper)
                if len(self.branches) == 1:
                    branch.narrow(lower=margin.lower)
                if securing and (found := securing.intersection(self.moves_of(branch))):
                    branch.narrow(lower=margin.lower)
                    if self.vouched is not None and self._stored_moves[0] in found:
                        self._stored = branch
