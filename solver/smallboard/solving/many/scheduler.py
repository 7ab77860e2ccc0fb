"""Shares many positions among a solver's threads.

Threads gain most on different positions, so each position is first tried on one thread, beside
others. One that proves costly is then searched on all of them, and finds the work of its try in the
transposition table.
"""

import math
import threading
from array import array
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from typing import Self, TypeVar

from smallboard.answer import Answer, Progress
from smallboard.errors import ContradictionError
from smallboard.games.position import Position
from smallboard.proof.deadline import Deadline
from smallboard.solving.core import SolverCore
from smallboard.solving.many.ahead import read_ahead
from smallboard.solving.quick.search import QuickSearch
from smallboard.solving.request import Request
from smallboard.tables.batch import Batch, key_at

T = TypeVar("T")

# The work of a try. In a stream it holds back the later answers, so it is shorter than in arrays,
# where it also grows with the threads that have rows to keep them busy.
WORK_IN_A_STREAM = 500_000
WORK_PER_THREAD_IN_ARRAYS = 2_000_000
# Under a limit arrays are tried with less first, so that no cheap row waits for a costly one.
_SHORT_TRIES = (2_000, 64_000)
# A limit up to this is spent wholly on the try, as starting again would waste much of it.
SHORT_LIMIT_SECONDS = 1.0
_READ_AHEAD_PER_THREAD = 16


class Scheduler:
    """For one call, in a `with` block that leaves no thread running.

    The calling thread only waits and coordinates, so that it hears Ctrl-C, `stop` and the time
    limit of the whole call.
    """

    def __init__(
        self, core: SolverCore, stop: threading.Event | None = None, time_limit: float | None = None
    ) -> None:
        self._core = core
        self._deadline = Deadline(time_limit, stop)
        self._pool = ThreadPoolExecutor(core.threads, "smallboard-try")
        self._is_halted = threading.Event()
        self._searches: list[tuple[Position, QuickSearch]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._halt_tries()
        self._pool.shutdown(cancel_futures=True)
        for start, quick in self._searches:
            quick.search.stopped = False
            self._core.searches.give_back(start, quick)

    def answers(
        self,
        items: Iterable[T],
        request_of: Callable[[T], Request | None],
        time_limit: float | None,
        node_limit: int | None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Generator[tuple[T, Answer | None]]:
        """Each item in order, with the answer to its request if it has one. Limits are for each.

        Another thread reads the items ahead. A stop ends them, after what is known of the next.
        """
        core, stop = self._core, self._deadline.stop
        is_short = time_limit is not None and time_limit <= SHORT_LIMIT_SECONDS
        # Threads that share a search need more nodes, so a limit on those goes furthest on one.
        stays_alone = is_short or node_limit is not None

        def tried(request: Request) -> Answer | Deadline:
            deadline = Deadline(time_limit, self._is_halted, node_limit)
            work = math.inf if stays_alone else deadline.worth_risking(WORK_IN_A_STREAM)
            return core.try_alone(request, deadline, work) or deadline.paused()

        def begun(item: T) -> tuple[T, Request | None, Future[Answer | Deadline] | None]:
            request = request_of(item)
            if request is None or core.threads == 1:
                return item, request, None
            return item, request, self._pool.submit(tried, request)

        def finished(request: Request, future: Future[Answer | Deadline] | None) -> Answer:
            if future is None:
                return core.answer(request, Deadline(time_limit, stop, node_limit), on_progress)
            if isinstance(result := self._awaited(future), Answer):
                return result
            return core.answer(request, result.resumed(stop), on_progress)

        most = _READ_AHEAD_PER_THREAD * core.threads
        with closing(read_ahead(map(begun, items), most, stop)) as ready:
            for item, request, future in ready:
                yield item, request and finished(request, future)

    def narrow(self, start: Position, batch: Batch) -> None:
        """Bring the bounds of each row together, in place. The costly rows come last."""
        core, deadline = self._core, self._deadline
        tables = core.tables_for(start.game, start.size)
        tables.narrow(batch)
        threads = min(core.threads, int((batch.lower < batch.upper).sum()))
        self._searches = [(start, core.searches.take(start)) for _ in range(threads)]
        may_end_early = deadline.is_limited or deadline.stop is not None
        for work in (0, *_SHORT_TRIES) if may_end_early else ():
            self._try_rows(batch, work)
        self._try_rows(batch, WORK_PER_THREAD_IN_ARRAYS * threads)

        costly = (batch.lower < batch.upper).nonzero()[0].tolist()
        for done, row in enumerate(costly):
            if deadline.is_up:
                break
            request = Request(key_at(batch, row).position(start), line=False)
            share = deadline.remaining / (len(costly) - done)
            answer = core.answer(request, Deadline(share, deadline.stop))
            batch.lower[row] = max(batch.lower[row], answer.lower)
            batch.upper[row] = min(batch.upper[row], answer.upper)
        if (batch.lower > batch.upper).any():
            raise tables.doubt() if tables else ContradictionError("two proofs disagree")

    def _try_rows(self, batch: Batch, work: int) -> None:
        """By the compiled loop. With no `work` it takes what is known, however late it is."""
        if (work and self._deadline.is_up) or not (batch.lower < batch.upper).any():
            return
        next_row = array("q", [0])
        calls = (quick.solve_rows for _, quick in self._searches)
        for future in [self._pool.submit(call, *batch, next_row, work) for call in calls]:
            if work:
                self._awaited(future)
            else:
                future.result()

    def _awaited(self, future: Future[T]) -> T:
        while not self._deadline.is_up:
            with suppress(TimeoutError):
                future.exception(self._deadline.patience)
                break
        else:
            self._halt_tries()
        return future.result()

    def _halt_tries(self) -> None:
        self._is_halted.set()
        for _, quick in self._searches:
            quick.search.stopped = True
