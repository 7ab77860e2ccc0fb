"""Solves rows as they are read, on every core, and answers them in order.

Each row is first tried briefly on one of several threads. One that proves hard is then solved on
all of them.
"""

import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from smallboard.answer import Answer
from smallboard.files.ahead import SECONDS_BETWEEN_CHECKS, read_ahead
from smallboard.files.questions import Question
from smallboard.files.rows import BadRow, RowId

FIRST_TRY_SECONDS = 0.25
# A limit up to this is spent wholly on the first try, as starting again would waste much of it.
SHORT_LIMIT_SECONDS = 1.0

_ROWS_AHEAD_A_THREAD = 16


class Solved(NamedTuple):
    question: Question
    answer: Answer

    @property
    def line(self) -> int:
        return self.question.line

    @property
    def id(self) -> RowId:
        return self.question.id


Result = Solved | BadRow
Ask = Callable[..., Answer]
"""`solve` or `analyze`, with every argument settled but the komi, the time limit and `stop`."""


def solve_in_turn(
    rows: Iterable[Question | BadRow], ask: Ask, time_limit: float | None, stop: threading.Event
) -> Generator[Result]:
    """One row at a time. `stop` ends the results, after what is known of the row in hand."""
    with closing(read_ahead(rows, _ROWS_AHEAD_A_THREAD, stop)) as ready:
        for row in ready:
            yield _result(row, ask, time_limit, stop)


def solve_side_by_side(
    rows: Iterable[Question | BadRow],
    ask_one_thread: Ask,
    ask_all_threads: Ask | None,
    threads: int,
    time_limit: float | None,
    stop: threading.Event,
) -> Generator[Result]:
    """As `solve_in_turn`, with `threads` rows being tried at once.

    Without `ask_all_threads`, a row's first try is its only one.
    """
    if time_limit is not None and time_limit <= SHORT_LIMIT_SECONDS:
        ask_all_threads = None
    seconds = FIRST_TRY_SECONDS if ask_all_threads else time_limit
    ending = threading.Event()
    first_try = partial(_result, ask=ask_one_thread, time_limit=seconds, stop=ending)
    pool = ThreadPoolExecutor(threads, "smallboard-row")
    tries = (pool.submit(first_try, row) for row in rows)
    try:
        with closing(read_ahead(tries, threads * _ROWS_AHEAD_A_THREAD, stop)) as futures:
            for future in futures:
                result = _awaited(future, stop, ending.set)
                if isinstance(result, Solved) and ask_all_threads and not stop.is_set():
                    result = _finished(result, ask_all_threads, time_limit, stop)
                yield result
    finally:
        ending.set()
        pool.shutdown(cancel_futures=True)


def _result(
    row: Question | BadRow, ask: Ask, time_limit: float | None, stop: threading.Event
) -> Result:
    if isinstance(row, BadRow):
        return row
    return Solved(row, ask(row.position, komi=row.komi or 0.0, time_limit=time_limit, stop=stop))


def _finished(tried: Solved, ask: Ask, time_limit: float | None, stop: threading.Event) -> Solved:
    """Search again if the first try ran out of time, for what remains of the limit."""
    question, first = tried
    if not first.timed_out:
        return tried
    left = None if time_limit is None else max(0.0, time_limit - first.seconds)
    second = ask(question.position, komi=question.komi or 0.0, time_limit=left, stop=stop)
    best = min(second, first, key=_doubt)
    nodes, seconds = first.nodes + second.nodes, first.seconds + second.seconds
    return Solved(question, replace(best, nodes=nodes, seconds=seconds))


def _doubt(answer: Answer) -> tuple[bool, bool, int]:
    return answer.timed_out, not answer.is_secured, answer.upper - answer.lower


def _awaited(future: Future[Result], stop: threading.Event, hurry: Callable[[], None]) -> Result:
    while not (future.done() or wait([future], SECONDS_BETWEEN_CHECKS).done):
        if stop.is_set():
            hurry()
    return future.result()
