"""Counts the positions of a table that play can reach."""

from collections import Counter
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from smallboard.options import thread_count
from smallboard.saving import OnProgress
from smallboard.tables.formats.complete import Complete
from smallboard.tables.retrograde import census
from smallboard.tables.retrograde.layers import Layers
from smallboard.tables.retrograde.sweeps import Sweeper, forward_steps
from smallboard.tables.table import Table, layout_of


@dataclass(frozen=True, kw_only=True)
class Statistics:
    """Every count is of reachable positions, with each class of symmetric ones counted once."""

    reachable: int
    by_stones: dict[int, int]
    by_score: dict[int, int]
    unscored: int = 0
    """Those that have only bounds."""
    zugzwangs: int | None = None
    """Those whose mover can place, and does better to pass. None if the table cannot tell, or
    the rules allow no such pass.
    """
    zugzwangs_after_a_pass: int | None = None


def statistics(
    table: Table, *, threads: int | None = None, on_progress: OnProgress = lambda *_: None
) -> Statistics:
    threads = thread_count(threads)
    layout = layout_of(table)
    layout.check_blocks()
    if isinstance(layout, Complete):
        return _of_complete(layout, threads, on_progress)
    return _of_listing(table)


def _of_listing(table: Table) -> Statistics:
    """It was built by playing from the start, so all of it is reachable."""
    stones, scores = Counter[int](), Counter[int]()
    for batch in table.batches():
        stones.update(np.count_nonzero(batch.boards, axis=(1, 2)).tolist())
        scores.update(batch.lower[batch.lower == batch.upper].tolist())
    return Statistics(
        reachable=stones.total(),
        by_stones=dict(sorted(stones.items())),
        by_score=dict(sorted(scores.items())),
        unscored=stones.total() - scores.total(),
    )


def _of_complete(layout: Complete, threads: int, on_progress: OnProgress) -> Statistics:
    slots, cells = layout.slots, layout.coverage.size.area
    states, margins = layout.arrays()
    # Only Ganymede has a pass by choice, and only its tables hold what play cannot reach.
    holds_all = slots.rules.holds_all
    with Sweeper(slots, threads) as sweeper:
        if holds_all:
            states[:], steps = 0, forward_steps(cells)
            layers = Layers(slots, states, margins, np.zeros_like(margins), only_reachable=True)
            for done, step in enumerate(steps):
                on_progress("layers", done, len(steps))
                sweeper.take(step, layers)
        try:
            tallies = sweeper.over_rows(partial(census.tally, slots, states, margins))
            counts = reduce(np.add, tallies)
        except ValueError as error:
            raise layout.archive.refusal(f"is damaged: {error}") from None
    return Statistics(
        reachable=int(counts.sum()),
        by_stones=_listed(counts.sum(axis=(0, 1, 3)).tolist(), 0),
        by_score=_listed(counts.sum(axis=(0, 1, 2)).tolist(), -cells),
        zugzwangs=int(counts[1].sum()) if holds_all else None,
        zugzwangs_after_a_pass=int(counts[1, 1].sum()) if holds_all else None,
    )


def _listed(counts: list[int], first: int) -> dict[int, int]:
    return {value: count for value, count in enumerate(counts, first) if count}
