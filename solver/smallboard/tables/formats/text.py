"""Reads books and strategies of formats 1 and 2: sorted lines of text, one for each position."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, lru_cache

from smallboard.games.move import Move
from smallboard.games.notation import read_move
from smallboard.games.position import Position
from smallboard.tables.batch import Batch, Picks, part_of
from smallboard.tables.entry import Bounds, Entry, TableKey
from smallboard.tables.formats.archive import Archive
from smallboard.tables.formats.cache import cached, size_of_texts
from smallboard.tables.formats.canonical import canonicalise
from smallboard.tables.formats.listing import Listing

_MOST_LINE_BYTES = 1 << 17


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
    return Entry(_bounds_of(fields), moves_of(best_moves), moves_of(line))


def moves_of(text: str) -> tuple[Move, ...]:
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


def _size_of(by_name: dict[str, list[str]]) -> int:
    return sum(size_of_texts(name, *fields) for name, fields in by_name.items())


class Text(Listing):
    def __init__(self, archive: Archive) -> None:
        super().__init__(archive)
        if len(archive.firsts) != archive.block_count:
            raise archive.refusal("is damaged: its header does not fit its blocks")
        self.most_stones = (self.coverage.plies or 0) + 1  # after the move of an entry at the edge
        self._fields_in = cached(lambda n: fields_of(archive.block(n)), _size_of)
        self._after_moves = cache(self._after_moves_from)

    def bounds(self, key: TableKey) -> Bounds | None:
        if key.stones >= self.most_stones:
            return None
        with self._readable():
            fields = self._fields(canonicalise(self.coverage.size, key).name)
            return None if fields is None else _bounds_of(fields)

    def known(self, key: TableKey) -> Bounds | None:
        if key.stones > self.most_stones:
            return None
        if bounds := self.bounds(key):
            return bounds
        name = canonicalise(self.coverage.size, key).name
        return self._after_moves(key.stones - 1).get(name) or self._after_moves(key.stones).get(
            name
        )

    def entry(self, key: TableKey) -> Entry | None:
        name, back = canonicalise(self.coverage.size, key)
        with self._readable():
            fields = self._fields(name)
            return None if fields is None else entry_of(fields).turned(back)

    def rows(self) -> Iterator[tuple[Position, Entry]]:
        for block in self.archive.blocks():
            with self._readable():
                for name, fields in fields_of(block).items():
                    yield self.position(name), entry_of(fields)

    def count(self, block: bytes) -> int:
        return block.count(b"\n")

    def batch(self, number: int, block: bytes, picks: Picks) -> Batch:
        import numpy as np

        with self._readable():
            rows = [
                (position.board, position.to_move.sign, *_bounds_of(fields), position.passes)
                for name, fields in fields_of(block).items()
                for position in [self.position(name)]
            ]
            whole = Batch(*(np.array(column, np.int8) for column in zip(*rows, strict=True)))
        return part_of(whole, picks)

    def _after_moves_from(self, stones: int) -> dict[str, Bounds]:
        """By name, the position after the move of each entry with so many stones. A move that
        secures the mover's bound leaves both bounds as they were.
        """
        found = {}
        with self._readable():
            for number in range(self.archive.block_count):
                for name in self._fields_in(number):
                    if name.count("x") + name.count("o") != stones + 1:  # the side is a mark too
                        continue
                    # By look-up, as `verify` vouches only for the moves that one finds.
                    entry = self.held(position := self.position(name))
                    if entry.line:
                        after = TableKey.of(position.play(entry.line[0]))
                        found[canonicalise(position.size, after).name] = entry.bounds
        return found

    def _fields(self, name: str) -> list[str] | None:
        number = bisect_right(self.archive.firsts, name) - 1
        return self._fields_in(number).get(name) if number >= 0 else None
