"""Reads a table for the board with its columns and rows exchanged, such as 6x7 for 7x6."""

from smallboard.games.grid import Cell, Size, cells
from smallboard.tables.batch import Batch
from smallboard.tables.entry import Bounds, Entry, TableKey, bits_of
from smallboard.tables.formats.layout import Layout


class Transposed:
    """Answers as a `Layout` does. No rule tells a column from a row, so the scores carry over."""

    def __init__(self, layout: Layout) -> None:
        self.archive = layout.archive
        self.coverage = layout.coverage
        self.most_stones = layout.most_stones
        self._layout = layout
        width, height = layout.coverage.size
        asked = cells(Size(width=height, height=width))
        self._stored_bits = [1 << (column * width + row) for column, row in asked]
        self._asked_cells = {Cell(cell.row, cell.column): cell for cell in asked}

    def bounds(self, key: TableKey) -> Bounds | None:
        return None if key.stones > self.most_stones else self._layout.bounds(self._stored(key))

    def known(self, key: TableKey) -> Bounds | None:
        return None if key.stones > self.most_stones else self._layout.known(self._stored(key))

    def entry(self, key: TableKey) -> Entry | None:
        entry = self._layout.entry(self._stored(key))
        return None if entry is None else entry.turned(self._asked_cells)

    def narrow(self, batch: Batch) -> None:
        self._layout.narrow(batch._replace(boards=batch.boards.transpose(0, 2, 1)))

    def _stored(self, key: TableKey) -> TableKey:
        mover, other = (
            sum(self._stored_bits[bit] for bit in bits_of(board))
            for board in (key.mover, key.other)
        )
        return key._replace(mover=mover, other=other)
