"""The blocks of an opening table: sorted lines of text, one for each position."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from smallboard.errors import TableError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.notation import read_move
from smallboard.games.position import Position
from smallboard.tables import archive
from smallboard.tables.archive import Archive
from smallboard.tables.batch import Batch, Picks, notation_of, part_of, stone_counts
from smallboard.tables.canonical import canonical_child, canonicalise
from smallboard.tables.coverage import Coverage
from smallboard.tables.entry import Bounds, Entry, TableKey
from smallboard.tables.layout import CACHED_BLOCKS, Layout

_BLOCK_BYTES = 1 << 17
_MOST_LINE_BYTES = 1 << 17


def write(path: Path, coverage: Coverage, command: str, entries: Mapping[str, Entry]) -> None:
    blocks = list(blocks_of(entries))
    firsts = [block.partition(b"\t")[0].decode() for block in blocks]
    # The oldest format that can say it all, so that as many readers as possible can open it.
    needs_two = any(each.bounds.score is None and len(each.line) > 1 for each in entries.values())
    archive.write(path, coverage, command, len(entries), blocks, firsts, 2 if needs_two else 1)


def blocks_of(entries: Mapping[str, Entry]) -> Iterator[bytes]:
    block = bytearray()
    for name, ((lower, upper), *move_lists) in sorted(entries.items()):
        if len(block) >= _BLOCK_BYTES:
            yield bytes(block)
            block.clear()
        best_moves, line = (" ".join(map(str, moves)) for moves in move_lists)
        block += f"{name}\t{lower}\t{upper}\t{best_moves}\t{line}\n".encode()
    if block:
        yield bytes(block)


def fields_of(block: bytes) -> dict[str, list[str]]:
    """By position, the other fields of its line."""
    *lines, rest = block.decode("ascii").split("\n")
    if any(len(line) > _MOST_LINE_BYTES or line.count("\t") != 4 for line in lines):
        raise ValueError("a line is too long, or does not have five fields")
    by_name = {name: fields for name, *fields in (line.split("\t") for line in lines)}
    if rest or len(by_name) != len(lines):  # such an entry would escape the count, and so `verify`
        raise ValueError("a line is unfinished, or repeats a position")
    return by_name


def entry_of(fields: list[str]) -> Entry:
    _, _, best_moves, line = fields
    return Entry(_bounds_of(fields), _moves_of(best_moves), _moves_of(line))


def _moves_of(text: str) -> tuple[Move, ...]:
    return tuple(map(_move_of, text.split(" "))) if text else ()


@lru_cache(1 << 14)
def _move_of(text: str) -> Move:
    """A table holds only what smallboard writes, so any other spelling is damage."""
    if str(move := read_move(text)) != text:
        raise ValueError(f"{text} is not the notation of a move")
    return move


def _bounds_of(fields: list[str]) -> Bounds:
    lower, upper = int(fields[0]), int(fields[1])
    if not -100 < lower <= upper < 100:
        raise ValueError(f"{lower} to {upper} cannot bound a score")
    return Bounds(lower, upper)


class Opening(Layout):
    def __init__(self, archive: Archive) -> None:
        super().__init__(archive)
        if len(archive.firsts) != archive.block_count:
            raise archive.refusal("is damaged: its header does not fit its blocks")
        self._fields_in = lru_cache(CACHED_BLOCKS)(lambda n: fields_of(archive.block(n)))

    def bounds(self, key: TableKey) -> Bounds | None:
        if self.coverage.ends_before(key.stones):
            return None
        with self._readable():
            fields = self._fields(canonicalise(self.coverage.size, key).name)
            return None if fields is None else _bounds_of(fields)

    def entry(self, key: TableKey) -> Entry | None:
        name, _, back = canonicalise(self.coverage.size, key)
        with self._readable():
            fields = self._fields(name)
            return None if fields is None else entry_of(fields).turned(back)

    def narrow(self, batch: Batch) -> None:
        import numpy as np

        for row in np.flatnonzero(stone_counts(batch) <= (self.coverage.plies or 0)):
            sign = batch.sides[row]
            cells = (batch.boards[row, ::-1].ravel() * sign).tolist()
            mover, other = (sum(1 << n for n, c in enumerate(cells) if c == own) for own in (1, -1))
            side = Side.BLACK if sign > 0 else Side.WHITE
            if held := self.bounds(TableKey(mover, other, int(batch.passes[row]), side)):
                batch.lower[row] = max(batch.lower[row], held.lower)
                batch.upper[row] = min(batch.upper[row], held.upper)

    def count(self, block: bytes) -> int:
        return block.count(b"\n")

    def batch(self, number: int, block: bytes, picks: Picks) -> Batch:
        import numpy as np

        with self._readable():
            rows = [
                (position.board, position.to_move.sign, *_bounds_of(fields), position.passes)
                for name, fields in fields_of(block).items()
                for position in [self._position(name)]
            ]
            whole = Batch(*(np.array(column, np.int8) for column in zip(*rows, strict=True)))
        return part_of(whole, picks)

    def entries(self, batch: Batch) -> Iterator[tuple[str, Entry]]:
        """For positions that the table holds, in any orientation: each name and entry."""
        for text in notation_of(batch):
            key = TableKey.of(self._position(text))
            yield canonicalise(self.coverage.size, key).name, self._held(text, key)

    def plies(self) -> dict[str, int]:
        """By the name of each class that the header promises, the fewest moves that lead to it
        through the table. Raises TableError if one is missing.
        """
        coverage, found = self.coverage, dict[str, int]()
        layer, ply = {str(coverage.start)}, 0
        while layer:
            found |= dict.fromkeys(layer, ply)
            following = set()
            for name in sorted(layer):
                position = self._position(name)
                line = self._held(name, TableKey.of(position)).line
                if ply != coverage.plies:
                    moves = position.moves()
                    if position.to_move is coverage.strategy and line and line[0] in moves:
                        moves = [line[0]]
                    following |= {canonical_child(position, move).name for move in moves}
            layer, ply = following - found.keys(), ply + 1
        return found

    def _held(self, text: str, key: TableKey) -> Entry:
        if (entry := self.entry(key)) is None:
            raise self.archive.refusal(f"is wrong at '{text}': it lacks this position")
        return entry

    def _position(self, text: str) -> Position:
        position = self.coverage.game.position(text)
        if position.size != self.coverage.size or str(position) != text:
            raise ValueError(f"{text} is of another size, or is not the notation of a position")
        return position

    def _fields(self, name: str) -> list[str] | None:
        number = bisect_right(self.archive.firsts, name) - 1
        return self._fields_in(number).get(name) if number >= 0 else None

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except TableError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise self.archive.refusal("is damaged: one of its entries is unreadable") from error
