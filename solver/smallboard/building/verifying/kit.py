"""What every task of one verification needs: the table."""

import hashlib
import tempfile
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from smallboard.errors import InputError
from smallboard.games.position import Position
from smallboard.proof.certificates.checker import checker_source
from smallboard.tables.batch import notation_of
from smallboard.tables.entry import Bounds
from smallboard.tables.table import Table, layout_of

# With the engine, whatever decides what a task's result means.
_SOURCES = ("building/**/*.py", "proof/certificates/*.py", "tables/**/*.py")


class Kit:
    """A worker on this machine opens the table's file again. One elsewhere gets a copy."""

    def __init__(self, table: Table, is_for_cluster: bool) -> None:
        layout = layout_of(table)
        self.table = table
        self._path, self._checksum = table.path, table.info.checksum
        self._firsts = [0, *accumulate(map(layout.count, layout.blocks()))]
        self._copy = (verifier_name(), table.path.read_bytes()) if is_for_cluster else None

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "table"}

    @cached_property
    def table(self) -> Table:
        """On a worker of another version it raises ImportError, and the cluster refuses that."""
        if self._copy is None:
            table = Table(self._path)
        else:
            sender, data = self._copy
            if sender != verifier_name():
                raise ImportError(f"its verifier and checker are {verifier_name()}, not {sender}")
            with tempfile.NamedTemporaryFile() as file:
                file.write(data)
                file.flush()
                table = Table(file.name)
        archive = layout_of(table).archive
        archive.path = self._path  # for messages
        if archive.checksum != self._checksum:
            raise archive.refusal("was replaced while it was being verified")
        return table

    def entries(self, numbers: Sequence[int]) -> Iterator[tuple[int, Position, Bounds]]:
        """By their places in the file, which must be given in order."""
        layout = layout_of(self.table)
        for block, (first, last) in enumerate(pairwise(self._firsts)):
            if here := numbers[bisect_left(numbers, first) : bisect_left(numbers, last)]:
                batch = layout.batch(block, layout.archive.block(block), np.array(here) - first)
                bounds = map(Bounds, batch.lower.tolist(), batch.upper.tolist())
                yield from zip(here, map(self._position, notation_of(batch)), bounds, strict=True)

    def _position(self, text: str) -> Position:
        layout = layout_of(self.table)
        try:
            return layout.coverage.game.position(text)
        except InputError as error:
            raise layout.archive.refusal(f"is wrong at '{text}': {error}") from None


@cache
def verifier_name() -> str:
    """A hash of the sources of the checks, and of the checker."""
    package = Path(__file__).parents[2]
    paths = sorted(path for pattern in _SOURCES for path in package.glob(pattern))
    sources = [checker_source(), *(path.read_text("utf-8") for path in paths)]
    return hashlib.sha256(ascii(sources).encode()).hexdigest()[:16]
