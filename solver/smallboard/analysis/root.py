"""A position that is asked about: its moves, with what the published tables say of them."""

from collections.abc import Sequence
from functools import reduce

from smallboard.engine.search import Search
from smallboard.errors import MoveError
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.proof.branch import Branch, branches_of, securing_of
from smallboard.tables.entry import Bounds, TableKey, for_side
from smallboard.tables.table_set import TableSet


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
        try:
            reduce(Position.play, self._table_line, position)
        except MoveError as error:
            raise tables.doubt() from error
        if tables:
            self._consult_tables()

    @property
    def table_margin(self) -> Bounds | None:
        return for_side(self.position.to_move, self._entry.bounds) if self._entry else None

    def table_margin_of(self, branch: Branch) -> Bounds | None:
        side = self.position.to_move
        bounds = self._tables.bounds(TableKey(*branch.node, side.opponent))
        return for_side(side, bounds) if bounds else None

    def moves_of(self, branch: Branch) -> list[Move]:
        return [move for code in branch.codes for move in self._game.moves(self._as_given, code)]

    def first_move_of(self, branch: Branch) -> Move:
        return min(self.moves_of(branch), key=str)

    def best_play(self) -> Sequence[Move]:
        """The line that a table has, or else just the best move, if the game is not over."""
        if self._table_line or not self.branches:
            return self._table_line
        return [self.first_move_of(securing_of(self.branches))]

    @property
    def _table_line(self) -> tuple[Move, ...]:
        """Best play, as far as the tables have it."""
        return self._entry.line if self._entry and self._entry.bounds.score is not None else ()

    def _consult_tables(self) -> None:
        margin = self.table_margin
        securing = self._entry.line[0] if self._entry and self._entry.line else None
        for branch in self.branches:
            if held := self.table_margin_of(branch):
                branch.narrow(*held)
            if margin:
                branch.narrow(upper=margin.upper)
                if securing and securing in self.moves_of(branch):
                    branch.narrow(lower=margin.lower)
