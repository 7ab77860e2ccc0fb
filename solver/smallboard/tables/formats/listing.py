"""What books and strategies have in common, in every format: they list their positions."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from smallboard.errors import TableError
from smallboard.games.position import Position
from smallboard.tables.batch import Batch, key_at
from smallboard.tables.entry import Entry, TableKey
from smallboard.tables.formats.layout import Layout
from smallboard.tables.formats.orientation import class_of


class Listing(Layout):
    @abstractmethod
    def rows(self) -> Iterator[tuple[Position, Entry]]: ...

    def narrow(self, batch: Batch) -> None:
        import numpy as np

        # Several times as fast as `count_nonzero`, on rows this short.
        stones = np.einsum("ijk,ijk->i", batch.boards, batch.boards)
        for row in np.flatnonzero(stones <= self.most_stones).tolist():
            if held := self.bounds(key_at(batch, row)):
                batch.lower[row] = max(batch.lower[row], held.lower)
                batch.upper[row] = min(batch.upper[row], held.upper)

    def position(self, text: str) -> Position:
        """One that the table lists."""
        with self._readable():
            position = self.coverage.game.position(text)
            if position.size != self.coverage.size or str(position) != text:
                raise ValueError(f"{text} is of another size, or is not the notation of a position")
        return position

    def plies(self) -> dict[TableKey, int]:
        """For each class that the header promises, the fewest moves that lead to it through the
        table. Raises TableError if one is missing.
        """
        coverage, start, found = self.coverage, self.coverage.start, dict[TableKey, int]()
        layer, ply = {class_of(start)}, 0
        while layer:
            found |= dict.fromkeys(layer, ply)
            following = set()
            for key in sorted(layer):
                position = key.position(start)
                line = self.held(position).line
                if ply != coverage.plies:
                    moves = position.moves()
                    if position.to_move is coverage.strategy and line and line[0] in moves:
                        moves = [line[0]]
                    following |= {class_of(start.game.after(position, m)) for m in moves}
            layer, ply = following - found.keys(), ply + 1
        return found

    def held(self, position: Position) -> Entry:
        """The entry of a position that the table must hold."""
        if (entry := self.entry(TableKey.of(position))) is None:
            raise self.archive.refusal(f"is wrong at '{position}': it lacks this position")
        return entry

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except TableError:
            raise
        except (LookupError, TypeError, ValueError) as error:
            raise self.archive.refusal("is damaged: one of its entries is unreadable") from error
