"""Many positions at once, as arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from smallboard.games.grid import Side
from smallboard.games.notation import EMPTY_MARK, MARKS
from smallboard.tables.entry import TableKey

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Picks: TypeAlias = "slice | NDArray[np.intp]"


class Batch(NamedTuple):
    """Positions and their bounds, as int8 arrays with one item for each position."""

    boards: NDArray[np.int8]
    """Each as `Position.board` gives it: top row first, 1 Black, -1 White, 0 empty."""
    sides: NDArray[np.int8]
    """Who is to move: 1 Black, -1 White."""
    lower: NDArray[np.int8]
    upper: NDArray[np.int8]
    """With `lower`, proven bounds on each score."""
    passes: NDArray[np.int8]
    """As `Position.passes`."""


def part_of(batch: Batch, picks: Picks) -> Batch:
    return Batch(*(column[picks] for column in batch))


def key_at(batch: Batch, row: int) -> TableKey:
    sign = batch.sides[row]
    cells = (batch.boards[row, ::-1].ravel() * sign).tolist()
    mover, other = (sum(1 << n for n, c in enumerate(cells) if c == own) for own in (1, -1))
    return TableKey(mover, other, int(batch.passes[row]), Side.BLACK if sign > 0 else Side.WHITE)


def regrouped(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    """The same positions in batches of `size`, but for the last."""
    import numpy as np

    def joined(parts: list[Batch]) -> Batch:
        return Batch(*map(np.concatenate, zip(*parts, strict=True)))

    parts, held = [], 0
    for batch in batches:
        parts.append(batch)
        held += len(batch.sides)
        if held >= size:
            whole = joined(parts)
            for first in range(0, held - size + 1, size):
                yield part_of(whole, slice(first, first + size))
            parts, held = [part_of(whole, slice(held - held % size, None))], held % size
    if held:
        yield joined(parts)


def notation_of(batch: Batch) -> list[str]:
    import numpy as np

    count, height, width = batch.boards.shape
    marks = np.array([EMPTY_MARK, MARKS[Side.BLACK], MARKS[Side.WHITE]], "S1")  # by 0, 1 and -1
    rows = np.full((count, height, width + 1), b"/")
    rows[:, :, :width], rows[:, -1, width] = marks[batch.boards], b" "
    boards = rows.reshape(count, height * (width + 1)).view(f"S{height * (width + 1)}")[:, 0]
    texts = boards + marks[batch.sides] + np.array([b"", b" pass", b" pass pass"])[batch.passes]
    return [text.decode() for text in texts.tolist()]
