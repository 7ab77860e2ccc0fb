"""Brings what the published tables hold into a search."""

from collections.abc import Callable
from functools import reduce

from smallboard.errors import MoveError
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.search.branch import Branch
from smallboard.tables.entry import Bounds, TableKey, for_side
from smallboard.tables.table_set import TableSet


class Consultation:
    """The tables' word on one position and its moves. Margins are the mover's."""

    def __init__(self, table_set: TableSet, position: Position) -> None:
        self._table_set = table_set
        self._side = position.to_move
        self._entry = table_set.entry(position) if table_set else None
        try:
            reduce(Position.play, self.line, position)
        except MoveError as error:
            raise table_set.doubt() from error

    @property
    def margin(self) -> Bounds | None:
        return for_side(self._side, self._entry.bounds) if self._entry else None

    @property
    def line(self) -> tuple[Move, ...]:
        """Best play, as far as the tables have it."""
        return self._entry.line if self._entry and self._entry.bounds.score is not None else ()

    def margin_of(self, branch: Branch) -> Bounds | None:
        bounds = self._table_set.bounds(TableKey(*branch.node, self._side.opponent))
        return for_side(self._side, bounds) if bounds else None

    def narrow(self, branches: list[Branch], moves_of: Callable[[Branch], list[Move]]) -> None:
        """Narrow the moves' bounds by what is held of the position and of its children."""
        for branch in branches if self._table_set else ():
            if held := self.margin_of(branch):
                branch.narrow(*held)
            if self._entry and (margin := self.margin):
                branch.narrow(upper=margin.upper)
                if self._entry.line and self._entry.line[0] in moves_of(branch):
                    branch.narrow(lower=margin.lower)
