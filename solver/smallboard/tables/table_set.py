"""The tables that a search consults."""

from collections.abc import Iterable

from smallboard.errors import TableError
from smallboard.games.position import Position
from smallboard.tables.batch import Batch
from smallboard.tables.carrying import after_a_pass, carried_to
from smallboard.tables.entry import Bounds, Entry, TableKey, for_side
from smallboard.tables.formats.layout import Layout
from smallboard.tables.formats.transposed import Transposed
from smallboard.tables.table import Table, layout_for


class TableSet:
    """Those of some tables that are for one position's rules and size, read as one."""

    def __init__(self, tables: Iterable[Table], position: Position) -> None:
        self._layouts = [layout for table in tables if (layout := layout_for(table, position))]
        self._position = position
        self.has_answered = False
        """Whether a table has given any bounds, and so may be behind a contradiction."""

    def __bool__(self) -> bool:
        return bool(self._layouts)

    def bounds(self, key: TableKey) -> Bounds | None:
        if key.passes == 1:
            entry = self.entry_at(key)
            return entry and entry.bounds
        return self._listed(key)

    def entry(self, position: Position) -> Entry | None:
        """As `entry_at`, with what carries over from the positions that lead to this one.

        It may then have a bound for the mover, and no move that secures it.
        """
        key = TableKey.of(position)
        entry = self.entry_at(key)
        if entry and entry.bounds.score is not None:
            return entry
        if all(key.stones > layout.most_stones + 1 for layout in self._layouts):
            return entry
        if (carried := carried_to(position, self._listed)) is None:
            return entry
        return _narrowed(entry, key, self._joint([carried, entry.bounds] if entry else [carried]))

    def entry_at(self, key: TableKey) -> Entry | None:
        """The joint bounds, with the moves of the entry that secures the most.

        Among equals a strategy's comes first, as its move leads to more entries.
        """
        held = {layout: bounds for layout in self._layouts if (bounds := layout.known(key))}
        if not held:
            before = self.entry_at(key._replace(passes=0)) if key.passes == 1 else None
            return before and after_a_pass(key.position(self._position), before)

        def merit(layout: Layout | Transposed) -> tuple[int, int, bool]:
            lower, upper = for_side(key.side, held[layout])
            return lower, -upper, layout.coverage.strategy == key.side

        joint = self._joint(held.values())
        entries = (layout.entry(key) for layout in sorted(held, key=merit, reverse=True))
        return _narrowed(next((each for each in entries if each and each.line), None), key, joint)

    def for_play(self, key: TableKey, entry: Entry) -> Entry:
        """The entry with a strategy's move in place of its line, if that secures as much.

        A book's move is no worse, but only the strategy knows how to go on from its own.
        """
        secured = for_side(key.side, entry.bounds).lower
        for layout in self._layouts:
            own = layout.entry(key) if layout.coverage.strategy is key.side else None
            if own and own.line and for_side(key.side, own.bounds).lower == secured:
                return Entry(entry.bounds, line=own.line[:1])
        return entry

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

    def _joint(self, found: Iterable[Bounds]) -> Bounds:
        self.has_answered = True
        lowers, uppers = zip(*found, strict=True)
        if (lower := max(lowers)) > (upper := min(uppers)):
            raise self.doubt()
        return Bounds(lower, upper)


def _narrowed(entry: Entry | None, key: TableKey, bounds: Bounds) -> Entry:
    """An entry's move is kept only if it secures as much as the mover is now known to have."""
    if entry and entry.bounds == bounds:
        return entry
    if entry and for_side(key.side, entry.bounds).lower == for_side(key.side, bounds).lower:
        return Entry(bounds, line=entry.line[:1])
    return Entry(bounds)
