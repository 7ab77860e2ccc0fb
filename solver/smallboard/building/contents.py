"""The entries of a book or a strategy, as they are found."""

from collections.abc import Iterator

import numpy as np

from smallboard.building.settling import Settled
from smallboard.building.workspace import Arrays
from smallboard.errors import ContradictionError
from smallboard.games.position import Position
from smallboard.proof.graph import Node
from smallboard.tables.entry import Bounds, TableKey, for_side, intersection
from smallboard.tables.formats import text
from smallboard.tables.formats.compact import RowCodec, StoredRow
from smallboard.tables.formats.orientation import class_of, folded


class Contents:
    """Keys are least images. What is known of a position names no colour, though a row does."""

    def __init__(self, start: Position, saved: Arrays | None) -> None:
        self._start = start
        self._codec = RowCodec(start.size)
        self._margins: dict[Node, Bounds] = {}
        self._listed: dict[TableKey, None] = {}
        self._with_moves: set[Node] = set()
        self._saved_rows = bytearray()
        self.settled: dict[Node, Settled] = {}
        """The results of searches, by this run or an earlier one."""
        for key, settled in self._saved(saved or {}):
            self.keep(key, settled)

    def __contains__(self, node: Node) -> bool:
        return node in self._margins

    def margins(self, node: Node) -> Bounds:
        return self._margins[node]

    def keep(self, key: TableKey, settled: Settled) -> None:
        self.settled[key.node] = settled
        self._saved_rows += self._codec.row(key, *settled)

    def list(self, key: TableKey, margins: Bounds) -> None:
        if (joint := intersection([self._margins.get(key.node, margins), margins])) is None:
            raise ContradictionError(f"two proofs disagree about {key.node}: trust neither")
        self._margins[key.node] = joint
        self._listed[key] = None

    def list_settled(self, key: TableKey) -> TableKey | None:
        """List a settled position, and give the one after its move, which has the same score."""
        margins, move = self.settled[key.node]
        self.list(key, margins)
        self._with_moves.add(key.node)
        if move is None:
            return None
        after = class_of(self._start.game.after(key.position(self._start), move))
        self.list(after, Bounds(-margins.upper, -margins.lower))
        return after

    def rows(self) -> Iterator[StoredRow]:
        """A position with a move keeps the bound that its move secures."""
        for key in self._listed:
            margins = self._margins[key.node]
            own, move = self.settled[key.node] if key.node in self._with_moves else Settled(margins)
            yield key, Bounds(own.lower, margins.upper), move

    def to_save(self) -> Arrays:
        return {"rows": np.frombuffer(bytes(self._saved_rows), np.uint8)}

    def _saved(self, arrays: Arrays) -> Iterator[tuple[TableKey, Settled]]:
        codec = self._codec
        for row in map(
            bytes, arrays["rows"].reshape(-1, codec.row_bytes) if "rows" in arrays else ()
        ):
            yield codec.key_in(row), Settled(codec.margins_in(row), codec.move_in(row))
        # Version 0.1.0 saved lines of text.
        for name, fields in text.fields_of(bytes(arrays.get("entries", b""))).items():
            key, symmetry = folded(self._start.game.position(name))
            bounds, _, line = text.entry_of(fields).turned(symmetry.into)
            yield key, Settled(for_side(key.side, bounds), *line[:1])
