"""Shares the steps of `Layers`, and other work on every slot, among threads."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from smallboard.tables.retrograde.layers import Layers
from smallboard.tables.retrograde.slots import Slots

_SLOTS_PER_TASK = 1 << 18

Sweep = tuple[Callable[[Layers, int, int, int], None], int]
"""A method of `Layers`, and its layer."""
T = TypeVar("T")


def forward_steps(cells: int) -> list[Sweep]:
    return [(step, layer) for layer in range(cells + 1) for step in (Layers.gather, Layers.reach)]


def backward_steps(cells: int) -> list[Sweep]:
    layers = reversed(range(cells + 1))
    return [(step, layer) for layer in layers for step in (Layers.choose, Layers.settle)]


class Sweeper(ThreadPoolExecutor):
    def __init__(self, slots: Slots, threads: int) -> None:
        super().__init__(threads)
        self._edges = sorted(
            {*map(slots.row_at, range(0, slots.total, _SLOTS_PER_TASK)), slots.rows}
        )

    def over_rows(self, task: Callable[[int, int], T]) -> Iterator[T]:
        """The results of `task(first, last)`, for runs of rows that together are all the rows."""
        return self.map(task, self._edges, self._edges[1:])

    def take(self, step: Sweep, layers: Layers) -> None:
        method, layer = step
        list(self.over_rows(partial(method, layers, layer)))
