"""The blocks of a book or a strategy: sorted rows of bytes, stored a column at a time.

Neighbouring rows differ in few bytes, so the columns deflate well. See docs/formats/tables.md.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise
from pathlib import Path

from smallboard.games.grid import Side, Size, cells
from smallboard.games.move import PASS, Move
from smallboard.games.position import Position
from smallboard.tables.batch import Batch, Picks
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, Entry, TableKey, for_side
from smallboard.tables.formats import archive
from smallboard.tables.formats.archive import Archive
from smallboard.tables.formats.cache import cached, size_of_texts
from smallboard.tables.formats.listing import Listing
from smallboard.tables.formats.orientation import Symmetry, orientation_of
from smallboard.tables.formats.text import moves_of

VERSION = 3
# A position's parents lie in many blocks, so each must be quick to unpack.
ROWS_PER_BLOCK = 1 << 12
LINES_PER_BLOCK = 1 << 8
_PASS, _NONE = 254, 255
_SIDES = (Side.BLACK, Side.WHITE)

StoredRow = tuple[TableKey, Bounds, Move | None]
"""A least image, bounds on its mover's margin, and a move that secures the lower."""


class RowCodec:
    """A row is: the stones, the mover's set, the other's set, the passes; and then the side, two
    margins and the three cells of a move. The first four are its key, which names no colour.
    """

    def __init__(self, size: Size) -> None:
        self.set_bytes = -(-size.area // 8)
        self.key_bytes = 2 * self.set_bytes + 2
        self.row_bytes = self.key_bytes + 6
        self._cells = cells(size)
        self._numbers = {None: _NONE} | {cell: n for n, cell in enumerate(self._cells)}

    def key(self, mover: int, other: int, passes: int) -> bytes:
        bits = 8 * self.set_bytes
        sets = ((mover | other).bit_count() << bits | mover) << bits | other
        return (sets << 8 | passes).to_bytes(self.key_bytes)

    def row(self, key: TableKey, margins: Bounds, move: Move | None) -> bytes:
        numbers = [self._numbers[cell] for cell in move or PASS]
        if move == PASS:
            numbers[0] = _PASS
        values = [_SIDES.index(key.side), margins.lower % 256, margins.upper % 256, *numbers]
        return self.key(*key.node) + bytes(values)

    def key_in(self, row: bytes) -> TableKey:
        middle, end = 1 + self.set_bytes, self.key_bytes - 1
        mover, other = int.from_bytes(row[1:middle]), int.from_bytes(row[middle:end])
        if mover & other or (mover | other) >> len(self._cells) or row[end] > 2:
            raise ValueError("a row's key is not a position")
        return TableKey(mover, other, row[end], _SIDES[row[-6]])

    def margins_in(self, row: bytes) -> Bounds:
        lower, upper = (row[-5] ^ 128) - 128, (row[-4] ^ 128) - 128
        if not -len(self._cells) <= lower <= upper <= len(self._cells):
            raise ValueError(f"{lower} to {upper} cannot bound a margin")
        return Bounds(lower, upper)

    def move_in(self, row: bytes) -> Move | None:
        place, start, end = row[-3:]
        if (start, end) != (_NONE, _NONE):
            return Move(self._cells[place], self._cells[start], self._cells[end])
        return None if place == _NONE else PASS if place == _PASS else Move(self._cells[place])


def write(
    path: Path,
    coverage: Coverage,
    command: str,
    rows: Iterable[StoredRow],
    lines: Mapping[tuple[int, int, int], Sequence[Move]],
) -> None:
    """`lines` has whole games of best play for some of the rows, by key."""
    codec = RowCodec(coverage.size)
    written = sorted(codec.row(*row) for row in rows)
    parts = _in_parts(written, ROWS_PER_BLOCK)
    blocks = (
        b"".join(rows[column :: codec.row_bytes] for column in range(codec.row_bytes))
        for rows in map(b"".join, parts)
    )
    texts = (f"{codec.key(*key).hex()} {' '.join(map(str, lines[key]))}\n" for key in lines)
    games = _in_parts(sorted(map(str.encode, texts)), LINES_PER_BLOCK)
    own_fields = {
        "firsts": [part[0][: codec.key_bytes].hex() for part in parts],
        "most_stones": written[-1][0],
        "costliest": coverage.costliest,
        "moves": coverage.moves,
        "lines": {part[0].split()[0].decode(): n for n, part in enumerate(games, len(parts))},
    }
    every_block = chain(blocks, map(b"".join, games))
    archive.write(path, coverage, command, len(written), every_block, VERSION, own_fields)


def _in_parts(items: list[bytes], size: int) -> list[list[bytes]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


class Compact(Listing):
    def __init__(self, archive: Archive) -> None:
        super().__init__(archive)
        self._codec = RowCodec(self.coverage.size)
        self._orientation = orientation_of(self.coverage.size)
        with self._readable():
            self._firsts = list(map(bytes.fromhex, archive.firsts))
            lines = dict(archive.content["lines"])
            self._first_lines = sorted(map(str, lines))
            self.most_stones = int(archive.content["most_stones"])
        numbers = [*range(len(self._firsts)), *map(lines.get, self._first_lines)]
        if numbers != list(range(archive.block_count)):
            raise archive.refusal("is damaged: its header does not fit its blocks")
        self._block = cached(archive.block, len)
        self._lines_in = cached(
            self._read_lines, lambda lines: size_of_texts(*lines, *lines.values())
        )

    def blocks(self) -> Iterator[bytes]:
        for number, block in enumerate(self.archive.blocks()):
            if number < len(self._firsts):
                yield block

    def bounds(self, key: TableKey) -> Bounds | None:
        if (found := self._find(key)) is None:
            return None
        with self._readable():
            return for_side(key.side, self._codec.margins_in(found[0]))

    def entry(self, key: TableKey) -> Entry | None:
        if (found := self._find(key)) is None:
            return None
        row, symmetry = found
        with self._readable():
            return self._entry_in(row, key.side).turned(symmetry.back)

    def rows(self) -> Iterator[tuple[Position, Entry]]:
        start = self.coverage.start
        for block in self.blocks():
            with self._readable():
                for row in self._rows_in(block):
                    key = self._codec.key_in(row)
                    yield key.position(start), self._entry_in(row, key.side)

    def count(self, block: bytes) -> int:
        count, rest = divmod(len(block), self._codec.row_bytes)
        if rest or not count:
            raise self.archive.refusal("is damaged: a block does not hold whole rows")
        return count

    def batch(self, number: int, block: bytes, picks: Picks) -> Batch:
        import numpy as np

        (width, height), length = self.coverage.size, self._codec.set_bytes
        with self._readable():
            for row in self._rows_in(block):
                self._codec.key_in(row), self._codec.margins_in(row)
        rows = np.frombuffer(block, np.uint8).reshape(self._codec.row_bytes, -1).T[picks]
        mover, other = (
            np.unpackbits(rows[:, last : last - length : -1], 1, width * height, "little")
            for last in (length, 2 * length)
        )
        passes, white, *margins = rows[:, -7:-3].T.astype(np.int8)
        sides = 1 - 2 * white
        boards = ((mover - other).view(np.int8) * sides[:, None]).reshape(-1, height, width)
        lower, upper = np.sort(sides * margins, axis=0)
        return Batch(boards[:, ::-1], sides, lower, upper, passes)

    def _entry_in(self, row: bytes, side: Side) -> Entry:
        bounds, move = for_side(side, self._codec.margins_in(row)), self._codec.move_in(row)
        first = () if move is None else (move,)
        if bounds.score is None or not first:
            return Entry(bounds, line=first)
        return Entry(bounds, first, self._line(row[: self._codec.key_bytes].hex()) or first)

    def _line(self, key: str) -> tuple[Move, ...]:
        number = bisect_right(self._first_lines, key) - 1
        return moves_of(self._lines_in(number).get(key, "")) if number >= 0 else ()

    def _read_lines(self, number: int) -> dict[str, str]:
        lines = self.archive.block(len(self._firsts) + number).decode("ascii").splitlines()
        return dict(line.split(" ", 1) for line in lines)

    def _find(self, key: TableKey) -> tuple[bytes, Symmetry] | None:
        """The row of a position's class, and the symmetry that takes the position to it."""
        if key.stones > self.most_stones:
            return None
        node, symmetry = self._orientation.fold(key)
        wanted = self._codec.key(*node)
        if (number := bisect_right(self._firsts, wanted) - 1) < 0:
            return None
        block = self._block(number)
        count = self.count(block)
        place = bisect_left(range(count - 1), wanted, key=lambda each: block[each::count])
        row = block[place::count]
        return (row, symmetry) if row.startswith(wanted) else None

    def _rows_in(self, block: bytes) -> list[bytes]:
        """Out of order or repeated, a row could answer a look-up and yet escape `verify`."""
        count, named = self.count(block), self._codec.key_bytes + 1
        rows = [block[place::count] for place in range(count)]
        if any(first[:named] >= second[:named] for first, second in pairwise(rows)):
            raise self.archive.refusal("is damaged: its rows are out of order")
        return rows
