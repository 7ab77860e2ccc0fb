"""Solves arrays of positions: cheap ones a row to a thread, then costly ones on all threads."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike

from smallboard.answer import Answer
from smallboard.errors import ContradictionError
from smallboard.games.position import Game
from smallboard.solving.arrays import checked_batch, position_at
from smallboard.solving.pool import SearchPool
from smallboard.solving.quick import QuickSolver
from smallboard.tables.batch import Batch

# A row is costly after this much work for each thread that is busy with the rows.
WORK_PER_THREAD = 2_000_000
# Under a time limit the rows are tried with less first, so that no cheap one waits for the others.
_SHORT_TRIES = (2_000, 64_000)
_SECONDS_BETWEEN_CHECKS = 0.01


def solve_batch(
    game: Game,
    boards: ArrayLike,
    sides: ArrayLike,
    passes: ArrayLike | None,
    *,
    time_limit: float | None,
    stop: threading.Event | None,
    threads: int,
    quick: QuickSolver,
    solve: Callable[..., Answer],
) -> Batch:
    """`Solver.solve_batch`, given the solver's parts. `solve` is its general search."""
    deadline = monotonic() + (math.inf if time_limit is None else time_limit)

    def seconds_left() -> float:
        return 0.0 if stop is not None and stop.is_set() else max(deadline - monotonic(), 0.0)

    start, batch = checked_batch(game, boards, sides, passes)
    pool = quick.pool_for(start.game, start.size)
    pool.tables.narrow(batch)
    threads = min(threads, int(np.count_nonzero(batch.lower < batch.upper)))
    tries = [WORK_PER_THREAD * threads]
    if time_limit is not None or stop is not None:
        _solve_rows(pool, batch, threads, 0, lambda: math.inf)
        tries[:0] = _SHORT_TRIES
    for work in tries:
        _solve_rows(pool, batch, threads, work, seconds_left)

    costly = np.flatnonzero(batch.lower < batch.upper).tolist()
    for done, row in enumerate(costly):
        if not (seconds := seconds_left()):
            break
        share = None if time_limit is None else seconds / (len(costly) - done)
        answer = solve(position_at(start, batch, row), time_limit=share, line=False, stop=stop)
        batch.lower[row] = max(batch.lower[row], answer.lower)
        batch.upper[row] = min(batch.upper[row], answer.upper)
    if (batch.lower > batch.upper).any():
        raise pool.tables.doubt() if pool.tables else ContradictionError("two proofs disagree")
    return batch


def _solve_rows(
    pool: SearchPool, batch: Batch, threads: int, work: int, seconds_left: Callable[[], float]
) -> None:
    """The calling thread only waits, so that it hears Ctrl-C and keeps the time."""
    if not seconds_left() or not (batch.lower < batch.upper).any():
        return
    searches, next_row = [pool.take() for _ in range(threads)], np.zeros(1, np.int64)
    with ThreadPoolExecutor(threads, thread_name_prefix="smallboard") as executor:
        try:
            jobs = [executor.submit(each.solve_rows, *batch, next_row, work) for each in searches]
            while seconds := min(seconds_left(), _SECONDS_BETWEEN_CHECKS):
                if not wait(jobs, seconds).not_done:
                    break
        finally:
            for each in searches:
                each.search.stopped = True
    for job, each in zip(jobs, searches, strict=True):
        job.result()
        each.search.stopped = False
        pool.give_back(each)
