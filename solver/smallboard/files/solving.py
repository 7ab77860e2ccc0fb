"""Solves rows as they are read, on every core, and answers them in order.

Most of a small solve is Python, which threads cannot share out. So each row is first tried
briefly in one of several processes. One that proves hard is solved here, on all the threads.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from smallboard.answer import Answer
from smallboard.errors import InputError
from smallboard.files.ahead import SECONDS_BETWEEN_CHECKS, read_ahead
from smallboard.files.questions import Given
from smallboard.files.rows import BadRow, Row
from smallboard.games.position import Position
from smallboard.options import LEAST_MEMORY, memory_bytes, thread_count
from smallboard.solver import Solver
from smallboard.tables.table import Table

FIRST_TRY_SECONDS = 0.25
# A limit up to this is spent wholly on the first try, as starting again would waste much of it.
SHORT_LIMIT_SECONDS = 1.0

_ROWS_AHEAD_A_PROCESS = 16
_MOST_MEMORY_A_PROCESS = 64 << 20


class Solved(NamedTuple):
    line: int
    answer: Answer


Result = Solved | BadRow
Solve = Callable[..., Answer]
"""`Solver.solve`, or what stands in for it."""


@dataclass(frozen=True, kw_only=True)
class Job:
    """What is asked of every row."""

    given: Given
    time_limit: float | None = None
    komi: float = 0.0
    outcome_only: bool = False

    def result(self, row: Row | BadRow, solve: Solve, **arguments: Any) -> Result:
        if isinstance(row, BadRow):
            return row
        try:
            position = self.given.position(row)
        except InputError as error:
            return BadRow(row.line, str(error))
        return Solved(row.line, self.answer(position, solve, **arguments))

    def answer(self, position: Position, solve: Solve, **arguments: Any) -> Answer:
        arguments.setdefault("time_limit", self.time_limit)
        return solve(position, komi=self.komi, outcome_only=self.outcome_only, **arguments)


def solve_in_turn(
    rows: Iterable[Row | BadRow], job: Job, solve: Solve, stop: threading.Event, **arguments: Any
) -> Generator[Result]:
    """One row at a time. `stop` ends the results, after what is known of the row in hand."""
    with closing(read_ahead(rows, 1, stop)) as ready:
        for row in ready:
            yield job.result(row, solve, stop=stop, **arguments)


def solve_on_all_cores(
    rows: Iterable[Row | BadRow],
    job: Job,
    stop: threading.Event,
    *,
    threads: int | None,
    memory: int | str | None,
    tables: list[Table],
    **arguments: Any,
) -> Generator[Result]:
    """As `solve_in_turn`. The transposition tables of all the processes add up to `memory`."""
    count, total = thread_count(threads), memory_bytes(memory)
    share = min(total // (2 * count), _MOST_MEMORY_A_PROCESS)
    if count == 1 or share < LEAST_MEMORY:
        solver = Solver(threads=count, memory=total, tables=tables)
        yield from solve_in_turn(rows, job, solver.solve, stop, **arguments)
        return
    solver = Solver(threads=count, memory=total - count * share, tables=tables)
    is_short = job.time_limit is not None and job.time_limit <= SHORT_LIMIT_SECONDS
    first_try = job if is_short else replace(job, time_limit=FIRST_TRY_SECONDS)
    context = multiprocessing.get_context("spawn")  # a process with threads is unsafe to fork
    ending = context.Event()
    pool = ProcessPoolExecutor(count, context, _start_worker, (first_try, share, tables, ending))
    tries = (pool.submit(_try_row, row) for row in rows)
    try:
        with closing(read_ahead(tries, count * _ROWS_AHEAD_A_PROCESS, stop)) as futures:
            for future in futures:
                result = _awaited(future, stop, ending.set)
                if isinstance(result, Solved) and not (is_short or stop.is_set()):
                    answer = _finished(result.answer, job, solver.solve, stop=stop, **arguments)
                    result = Solved(result.line, answer)
                yield result
    finally:
        ending.set()
        pool.shutdown(cancel_futures=True)


def _finished(first: Answer, job: Job, solve: Solve, **arguments: Any) -> Answer:
    """Search again if the first try ran out of time, for what remains of the limit."""
    if not first.timed_out:
        return first
    if job.time_limit is not None:
        arguments["time_limit"] = max(0.0, job.time_limit - first.seconds)
    second = job.answer(first.position, solve, **arguments)
    best = min(second, first, key=lambda answer: (answer.timed_out, answer.upper - answer.lower))
    return replace(best, nodes=first.nodes + second.nodes, seconds=first.seconds + second.seconds)


def _awaited(future: Future[Result], stop: threading.Event, hurry: Callable[[], None]) -> Result:
    while not wait([future], SECONDS_BETWEEN_CHECKS).done:
        if stop.is_set():
            hurry()
    return future.result()


_worker: Callable[[Row | BadRow], Result]


def _start_worker(job: Job, memory: int, tables: list[Table], ending: Any) -> None:
    global _worker
    solve = Solver(threads=1, memory=memory, tables=tables).solve
    _worker = partial(job.result, solve=solve, stop=ending)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _try_row(row: Row | BadRow) -> Result:
    return _worker(row)


def _end_with_parent() -> None:
    """A pool's processes would otherwise wait for ever on a parent that was killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None, "this is a worker"
    parent.join()
    os._exit(1)
