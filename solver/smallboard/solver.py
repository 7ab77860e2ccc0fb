"""The solver: the library's front door."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from smallboard import engine, options
from smallboard.answer import Analysis, Answer, Progress
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable
from smallboard.errors import ContradictionError, OptionError, quoted
from smallboard.extras import needing_extra
from smallboard.games.position import Position, check_position
from smallboard.search.checkpoint import Checkpoint
from smallboard.search.coordinator import Coordinator
from smallboard.search.cost_estimate import CostEstimate, estimate_cost
from smallboard.search.crew import Crew
from smallboard.search.query import Query
from smallboard.search.watch import TimeUp, Watch
from smallboard.tables.table import Table
from smallboard.tables.table_set import TableSet

if TYPE_CHECKING:
    import distributed

A = TypeVar("A", bound=Answer)


class Solver:
    """Solves positions of any game, size and options, and remembers what it has proven.

    It may be called from several threads at once. Each call searches on up to `threads` threads
    (default: the cores this process may use). All calls share one transposition table, which grows
    as needed up to `memory`: bytes, or text such as ``"512M"`` (default: a quarter of the
    machine's). It searches only for what `tables` do not hold (default: `Table.installed()`).

    With a `cluster`, the address of a Dask scheduler or a Dask client, proofs run on its workers.
    If it cannot be reached, or is lost, `ClusterError` is raised.
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        memory: int | str | None = None,
        tables: Iterable[Table] | None = None,
        cluster: "str | distributed.Client | None" = None,
    ) -> None:
        self._threads = options.thread_count(threads)
        self._memory = options.memory_bytes(memory)
        self._transpositions = TranspositionTable(self._memory)
        self._tables = _checked(Table.installed() if tables is None else tables)
        self._new_crew = None if cluster is None else _crews_of(cluster)

    @property
    def tables(self) -> tuple[Table, ...]:
        """The tables that this solver consults."""
        return self._tables

    def solve(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> Answer:
        """The score of `position`, a best move and the line of best play.

        Args:
            time_limit: Answer within this many seconds with what is known; 0 does not search.
            komi: Points given to White, whole or half. Changes the outcome, never a score.
            outcome_only: Stop once the outcome is proven, which is far cheaper than the score.
            line: False leaves the line empty, and saves the cost of finding it.
            stop: Set this from any thread to end the search as a time limit would.
            on_progress: Called on this thread a few times a second.
            checkpoint: A file that keeps finished work, and that a later call resumes from.
        """
        steps = (Query.solve, Query.find_line) if line else (Query.solve,)
        return self._ask(
            position, steps, Query.answer,
            time_limit, komi, outcome_only, stop, on_progress, checkpoint,
        )  # fmt: skip

    def analyze(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        lines: bool = False,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> Analysis:
        """As `solve`, with the score of every legal move and, with `lines`, best play after it."""
        steps = [Query.spell_moves, Query.solve, *[Query.find_line] * line, Query.solve_each_move]
        steps += [Query.find_move_lines] * lines
        return self._ask(
            position, steps, Query.analysis,
            time_limit, komi, outcome_only, stop, on_progress, checkpoint,
        )  # fmt: skip

    def estimate_cost(
        self,
        position: Position,
        *,
        time_limit: float | None = 60.0,
        komi: float = 0.0,
        outcome_only: bool = False,
        score: int | None = None,
        samples: int = 32,
        seed: int = 0,
        stop: threading.Event | None = None,
    ) -> CostEstimate:
        """What `solve` would cost from nothing, judged by samples of its proof on this machine.

        Args:
            time_limit: Stop sampling by then. It is an error if no sample has finished.
            score: The score that you expect; by default the engine's guess.
            samples: Stop after this many. The same `seed` then gives the same nodes.
        """
        _check_question(position, time_limit, komi)
        return estimate_cost(
            position, score=score, komi=komi, outcome_only=outcome_only, samples=samples, seed=seed,
            threads=self._threads, memory=self._memory, watch=Watch(time_limit, stop),
        )  # fmt: skip

    def _ask(
        self,
        position: Position,
        steps: Sequence[Callable[[Query], None]],
        result: Callable[[Query, bool], A],
        time_limit: float | None,
        komi: float,
        outcome_only: bool,
        stop: threading.Event | None,
        on_progress: Callable[[Progress], None] | None,
        checkpoint_path: str | os.PathLike[str] | None,
    ) -> A:
        _check_question(position, time_limit, komi)
        watch = Watch(time_limit, stop)

        def new_search() -> Search:
            return Search(engine.game_for(position), self._transpositions)

        def report() -> None:
            if on_progress:
                share = coordinator.proof.share_done if coordinator.proof else 0.0
                on_progress(Progress(answer=result(query, True), proof_done=share))

        with ExitStack() as stack:
            checkpoint = None
            if checkpoint_path is not None:
                checkpoint = stack.enter_context(closing(Checkpoint(checkpoint_path, position)))
            new_crew = partial(self._new_crew, position) if self._new_crew else None
            coordinator = Coordinator(new_search, self._threads, watch, checkpoint, new_crew)
            stack.callback(coordinator.close)
            table_set = TableSet(self._tables, position)
            try:
                query = Query(position, komi, outcome_only, coordinator, table_set)
                watch.on_report = report
                for step in steps:
                    step(query)
            except TimeUp:
                return result(query, True)
            except ContradictionError as error:
                if table_set.has_answered:
                    raise table_set.doubt() from error
                raise
            finally:
                watch.on_report = None  # a cycle here would keep the searches' caches alive
            return result(query, False)


def _crews_of(cluster: "str | distributed.Client") -> Callable[[Position, Search, bool], Crew]:
    with needing_extra("cluster", "solving on a cluster"):
        from smallboard.cluster.crew import ClusterCrew
        from smallboard.cluster.link import Link
    return partial(ClusterCrew, Link(cluster))


def _check_question(position: Position, time_limit: float | None, komi: float) -> None:
    check_position(position)
    options.check_time_limit(time_limit)
    options.check_komi(komi)


def _checked(tables: Iterable[Table]) -> tuple[Table, ...]:
    if isinstance(tables, Iterable) and not isinstance(tables, str):
        listed = tuple(tables)
        if all(isinstance(table, Table) for table in listed):
            return listed
    raise OptionError(f"tables must be a list such as [Table.open(path)], not {quoted(tables)}")
