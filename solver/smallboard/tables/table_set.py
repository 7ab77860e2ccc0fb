"""The tables that a search consults."""

from collections.abc import Iterable

from smallboard.errors import TableError
from smallboard.games.position import Position
from smallboard.tables.entry import Bounds, Entry, TableKey, for_side
from smallboard.tables.table import Table


class TableSet:
    """Those of some tables that are for one position's rules and size, read as one."""

    def __init__(self, tables: Iterable[Table], position: Position) -> None:
        self._layouts = [layout for table in tables if (layout := table._layout_for(position))]
        self.has_answered = False
        """Whether a table has given any bounds, and so may be behind a contradiction."""

    def __bool__(self) -> bool:
        return bool(self._layouts)

    def bounds(self, key: TableKey) -> Bounds | None:
        found = [bounds for layout in self._layouts if (bounds := layout.bounds(key))]
        if not found:
            return None
        self.has_answered = True
        joint = Bounds(max(lower for lower, _ in found), min(upper for _, upper in found))
        if joint.lower > joint.upper:
            raise self.doubt()
        return joint

    def entry(self, position: Position) -> Entry | None:
        """The joint bounds, with the moves of the entry that secures the most.

        Among equals a strategy's comes first, as its move leads to more entries.
        """
        key = TableKey.of(position)
        if (joint := self.bounds(key)) is None:
            return None

        def merit(entry: Entry) -> tuple[int, int]:
            lower, upper = for_side(key.side, entry.bounds)
            return lower, -upper

        layouts = sorted(self._layouts, key=lambda layout: layout.coverage.strategy != key.side)
        entries = (entry for layout in layouts if (entry := layout.entry(key)))
        best = max(entries, key=merit)
        return best if best.bounds == joint else Entry(joint, line=best.line[:1])

    def doubt(self) -> TableError:
        """The error for a contradiction in what the tables say."""
        paths = " or ".join(str(layout.archive.path) for layout in self._layouts)
        return TableError(f"the table {paths} is wrong: check it with 'smallboard table verify'")
