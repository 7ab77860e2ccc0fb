"""The blocks of a complete table: for each slot, the states that it holds and one margin."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from smallboard.games.grid import Side
from smallboard.tables.batch import Batch, Picks
from smallboard.tables.entry import Bounds, Entry, TableKey
from smallboard.tables.formats.archive import Archive
from smallboard.tables.formats.cache import cached
from smallboard.tables.formats.layout import Layout
from smallboard.tables.retrograde import bulk
from smallboard.tables.retrograde.rules import rules_for
from smallboard.tables.retrograde.slots import Slots

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BLOCK_SLOTS = 1 << 18


def blocks_of(states: NDArray[np.uint8], margins: NDArray[np.int8]) -> Iterator[bytes]:
    for first in range(0, len(states), BLOCK_SLOTS):
        yield b"".join(array[first : first + BLOCK_SLOTS].tobytes() for array in (states, margins))


class Complete(Layout):
    def __init__(self, archive: Archive) -> None:
        super().__init__(archive)
        self._halves_of = cached(
            lambda n: self._halves(n, archive.block(n)), lambda halves: 2 * len(halves[0])
        )

    def bounds(self, key: TableKey) -> Bounds | None:
        number, index = divmod(self.slots.slot(key.mover, key.other), BLOCK_SLOTS)
        states, margins = self._halves_of(number)
        if not states[index] >> (2 * key.passes + (key.side is Side.WHITE)) & 1:
            return None
        rules = self.slots.rules
        margin = rules.margin_with_passes(key.mover, key.other, key.passes, margins[index])
        return Bounds(key.side.sign * margin, key.side.sign * margin)

    def entry(self, key: TableKey) -> Entry | None:
        bounds = self.bounds(key)
        return None if bounds is None else Entry(bounds)

    def narrow(self, batch: Batch) -> None:
        import numpy as np

        movers, others = _stones_of(batch)
        slots, passes = np.empty(len(movers), np.int64), batch.passes.astype(np.uint8)
        bulk.locate(self.slots, movers, others, slots)
        numbers, indexes = np.divmod(slots, BLOCK_SLOTS)
        states, margins = np.empty_like(passes), np.empty_like(batch.lower)
        by_block = np.argsort(numbers)
        needed, firsts = np.unique(numbers[by_block], return_index=True)
        for number, rows in zip(needed.tolist(), np.split(by_block, firsts)[1:], strict=True):
            halves = map(np.asarray, self._halves_of(number))
            states[rows], margins[rows] = (half[indexes[rows]] for half in halves)
        bulk.unpack(self.slots, slots, passes, margins, movers, others)
        is_held = states >> (2 * passes + (batch.sides < 0)) & 1 == 1
        np.maximum(batch.lower, batch.sides * margins, out=batch.lower, where=is_held)
        np.minimum(batch.upper, batch.sides * margins, out=batch.upper, where=is_held)

    def count(self, block: bytes) -> int:
        return int.from_bytes(block[: len(block) // 2]).bit_count()

    def batch(self, number: int, block: bytes, picks: Picks) -> Batch:
        import numpy as np

        states, block_margins = map(np.asarray, self._halves(number, block))
        held = np.flatnonzero(np.unpackbits(states, bitorder="little").view(bool))
        indexes, bits = np.divmod(held[picks], 8)
        passes, sides = (bits // 2).astype(np.uint8), (1 - bits % 2 * 2).astype(np.int8)
        margins = block_margins[indexes]
        movers, others = np.empty((2, len(indexes)), np.uint32)
        bulk.unpack(self.slots, number * BLOCK_SLOTS + indexes, passes, margins, movers, others)
        boards = (self._drawn(movers) - self._drawn(others)) * sides[:, None, None]
        return Batch(boards, sides, sides * margins, sides * margins, passes.view(np.int8))

    def best_moves(self, batch: Batch) -> list[str]:
        """For positions that the table holds, in any orientation: all the best moves of each."""
        import numpy as np

        movers, others = _stones_of(batch)
        passes = batch.passes.astype(np.uint8)
        return bulk.best_moves(self.slots, self._all_margins, movers, others, passes)

    def arrays(self) -> tuple[NDArray[np.uint8], NDArray[np.int8]]:
        """New arrays of every slot's states and margin."""
        import numpy as np

        states, margins = (
            np.empty(self.slots.total, np.uint8),
            np.empty(self.slots.total, np.int8),
        )
        for number, block in enumerate(self.archive.blocks()):
            here = slice(number * BLOCK_SLOTS, (number + 1) * BLOCK_SLOTS)
            states[here], margins[here] = self._halves(number, block)
        return states, margins

    @cached_property
    def slots(self) -> Slots:
        misfit = self.archive.refusal("is damaged: its blocks do not fit its rules")
        try:
            rules = rules_for(self.coverage.game, self.coverage.size)
            slots = Slots(rules, most=self.archive.unpacked_bytes // 2)
        except OverflowError:
            raise misfit from None
        if self.archive.block_count != -(-slots.total // BLOCK_SLOTS):
            raise misfit
        return slots

    @cached_property
    def _all_margins(self) -> memoryview:
        margins = bytearray()
        for number, block in enumerate(self.archive.blocks()):
            margins += self._halves(number, block)[1]
        return memoryview(margins).cast("b")

    def _halves(self, number: int, block: bytes) -> tuple[memoryview, memoryview]:
        length = min(BLOCK_SLOTS, self.slots.total - number * BLOCK_SLOTS)
        if len(block) != 2 * length or block[:length].translate(None, bytes(range(64))):
            raise self.archive.refusal(f"is damaged: block {number} does not fit its rules")
        return memoryview(block)[:length], memoryview(block)[length:].cast("b")

    def _drawn(self, stones: NDArray[np.uint32]) -> NDArray[np.int8]:
        import numpy as np

        width, height = self.coverage.size
        octets = stones.astype("<u4").view(np.uint8).reshape(-1, 4)
        cells = np.unpackbits(octets, axis=1, count=width * height, bitorder="little")
        return cells.view(np.int8).reshape(-1, height, width)[:, ::-1]


def _stones_of(batch: Batch) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """The bitboards of the movers, and those of the other sides."""
    import numpy as np

    count, height, width = batch.boards.shape
    cells = batch.boards[:, ::-1].reshape(count, height * width) * batch.sides[:, None]
    bits = 1 << np.arange(height * width, dtype=np.uint32)
    return (cells > 0) @ bits, (cells < 0) @ bits
