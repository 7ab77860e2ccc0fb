"""What every format of table has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from smallboard.tables.batch import Batch, Picks
    from smallboard.tables.entry import Bounds, Entry, TableKey
    from smallboard.tables.formats.archive import Archive


class Layout(ABC):
    """Reads the blocks of one archive. Threads may share it."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.coverage = archive.coverage
        self.most_stones = archive.coverage.size.area
        """It knows of no position with more."""

    @abstractmethod
    def bounds(self, key: TableKey) -> Bounds | None: ...

    def known(self, key: TableKey) -> Bounds | None:
        """As `bounds`, and for the position after a stored move, which old formats omit."""
        return self.bounds(key)

    @abstractmethod
    def entry(self, key: TableKey) -> Entry | None:
        """The bounds with any moves that are stored beside them, in the key's orientation."""

    @abstractmethod
    def narrow(self, batch: Batch) -> None:
        """Narrow, in place, the bounds of those positions that are held. All must be legal."""

    @abstractmethod
    def count(self, block: bytes) -> int:
        """The positions in a block."""

    @abstractmethod
    def batch(self, number: int, block: bytes, picks: Picks) -> Batch:
        """Some of the positions of the block that has this number."""

    def blocks(self) -> Iterator[bytes]:
        """Those that hold positions. By the end, every block has been checked."""
        return self.archive.blocks()

    def check_blocks(self) -> None:
        """Raises TableError if one is damaged."""
        if sum(map(self.count, self.blocks())) != self.archive.positions:
            raise self.archive.refusal("is damaged: it does not hold as many positions as it says")

    def batches(self) -> Iterator[Batch]:
        for number, block in enumerate(self.blocks()):
            yield self.batch(number, block, slice(None))
