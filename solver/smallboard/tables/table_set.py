"""The tables that a search consults, read as one."""

import math
from collections.abc import Iterable
from operator import itemgetter

from smallboard.errors import TableError
from smallboard.games.grid import Size
from smallboard.games.position import Game
from smallboard.tables.batch import Batch
from smallboard.tables.carrying import after_a_pass, carried_to
from smallboard.tables.entry import Bounds, Reading, TableKey, for_side, intersection
from smallboard.tables.table import Table, layout_for


class TableSet:
    """Those of some tables that are for one game and size. Threads may share it.

    Its methods raise TableError if two of them disagree.
    """

    def __init__(self, tables: Iterable[Table], game: Game, size: Size) -> None:
        self._start = start = game.position(str(size))
        self._layouts = [layout for table in tables if (layout := layout_for(table, start))]
        self._most_stones = max((layout.most_stones for layout in self._layouts), default=-math.inf)

    def __bool__(self) -> bool:
        return bool(self._layouts)

    def read(self, key: TableKey) -> Reading | None:
        """The bounds that they list, with the moves of those entries that secure the most."""
        side = key.side
        held = [
            (for_side(side, bounds), layout)
            for layout in self._layouts
            if (bounds := layout.known(key))
        ]
        if not held:
            before = self.read(key._replace(passes=0)) if key.passes == 1 else None
            return before and after_a_pass(key.position(self._start), before)
        margins = self._joint([own for own, _ in held])
        securing = [
            (own.upper, layout.coverage.strategy is not side, entry.line)
            for own, layout in held
            if own.lower == margins.lower and (entry := layout.entry(key)) and entry.line
        ]
        if not securing:
            return Reading(margins)
        upper, _, line = min(securing, key=itemgetter(0, 1))
        move = next((its[0] for _, is_book, its in securing if not is_book), line[0])
        if margins.score is None:
            return Reading(margins, move)
        return Reading(margins, move, line if upper == margins.upper else line[:1])

    def read_with_carried(self, key: TableKey) -> Reading | None:
        """As `read`, with what is `carried`. The mover's bound may then have no move."""
        reading = self.read(key)
        if (reading and reading.margins.score is not None) or not (carried := self.carried(key)):
            return reading
        if reading is None:
            return Reading(carried)
        is_better = carried.lower > reading.margins.lower
        return Reading(self._joint([carried, reading.margins])) if is_better else reading

    def carried(self, key: TableKey) -> Bounds | None:
        """The mover's margins by the positions that lead to this one, which may be hundreds."""
        if key.stones > self._most_stones + 1:
            return None
        bounds = carried_to(key.position(self._start), self._listed)
        return bounds and for_side(key.side, bounds)

    def bounds(self, key: TableKey) -> Bounds | None:
        """Those of `read`, but on the score, and quicker."""
        if key.passes != 1:
            return self._listed(key)
        reading = self.read(key)
        return reading and for_side(key.side, reading.margins)

    def narrow(self, batch: Batch) -> None:
        """Narrow the batch's bounds, in place, to those that the tables hold."""
        for layout in self._layouts:
            layout.narrow(batch)

    def doubt(self) -> TableError:
        """The error for a contradiction in what the tables say."""
        paths = " or ".join(str(layout.archive.path) for layout in self._layouts)
        return TableError(f"the table {paths} is wrong: check it with 'smallboard table verify'")

    def _listed(self, key: TableKey) -> Bounds | None:
        found = [bounds for layout in self._layouts if (bounds := layout.known(key))]
        return self._joint(found) if found else None

    def _joint(self, found: list[Bounds]) -> Bounds:
        if (joint := found[0] if len(found) == 1 else intersection(found)) is None:
            raise self.doubt()
        return joint
