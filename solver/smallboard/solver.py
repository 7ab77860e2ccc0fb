"""The solver: the library's front door."""

import os
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from smallboard import options
from smallboard.answer import Analysis, Answer, Progress
from smallboard.errors import OptionError, needing_extra, quoted
from smallboard.games.position import Game, Position, check_position
from smallboard.proof.deadline import Deadline
from smallboard.proof.executors.protocol import Cluster
from smallboard.saving.outputs import Kind, OutputFile
from smallboard.solving.core import SolverCore
from smallboard.solving.cost.estimate import CostEstimate, estimate_cost
from smallboard.solving.request import Request
from smallboard.tables.batch import Batch
from smallboard.tables.table import Table

if TYPE_CHECKING:
    import distributed
    from numpy.typing import ArrayLike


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
        self._core = SolverCore(
            options.thread_count(threads),
            options.memory_bytes(memory),
            _checked(Table.installed() if tables is None else tables),
            None if cluster is None else _connected(cluster),
        )

    @property
    def tables(self) -> tuple[Table, ...]:
        """The tables that this solver consults."""
        return self._core.tables

    def solve(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        soft_time_limit: float | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        certificate: str | os.PathLike[str] | None = None,
        check: bool = False,
        force: bool = False,
    ) -> Answer:
        """The score of `position`, a best move and the line of best play.

        Args:
            time_limit: Answer within this many seconds with what is known; 0 does not search.
            node_limit: Stop after about this many nodes. With no limit on time, a new solver on one
                thread then gives the same answer on any machine.
            soft_time_limit: As `time_limit`, but for play: search on until a move secures what the
                tables claim, and answer at once with a table's winning move.
            komi: Points given to White, whole or half. Changes the outcome, never a score.
            outcome_only: Stop once the outcome is proven, which is far cheaper than the score.
            line: False leaves the line empty, and saves the cost of finding it.
            stop: Set this from any thread to end the search as a time limit would.
            on_progress: Called on this thread a few times a second.
            checkpoint: A file that keeps finished work, and that a later call resumes from.
            certificate: A file or pipe to write with a proof of the answer's bounds.
            check: Have the checker verify such a proof, or else raise `CertificateError`.
            force: Let `certificate` replace a stronger one, a table, a checkpoint or a record.
        """
        _check(position, komi)
        request = Request(position, komi, komi if outcome_only else None, line)
        deadline = _deadline(time_limit, stop, node_limit, soft_time_limit)
        file = (
            None if certificate is None else OutputFile(Path(certificate), Kind.CERTIFICATE, force)
        )
        return self._core.answer(request, deadline, on_progress, checkpoint, file, check)

    def solve_at_least(
        self,
        position: Position,
        score: int,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> Answer:
        """Prove or refute that the score is at least `score`. It takes one null-window search.

        Unless it is `timed_out`, the answer has ``lower >= score`` or ``upper < score``.
        """
        _check(position, komi=0)
        options.check_whole("the score", score, -1000, 1000)
        deadline = _deadline(time_limit, stop, node_limit)
        return self._core.answer(
            Request.at_least(position, score), deadline, on_progress, checkpoint
        )

    def analyze(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        soft_time_limit: float | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        lines: bool = False,
        top: int | None = None,
        stop: threading.Event | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
    ) -> Analysis:
        """As `solve`, with the score of every legal move and, with `lines`, best play after it.

        With `top`, only that many of the best moves need a score and a line. The rest get bounds
        that show them to be no better.
        """
        _check(position, komi)
        options.check_top(top)
        request = Request(position, komi, komi if outcome_only else None, line, True, lines, top)
        deadline = _deadline(time_limit, stop, node_limit, soft_time_limit)
        return cast(Analysis, self._core.answer(request, deadline, on_progress, checkpoint))

    def solve_many(
        self,
        positions: Iterable[Position],
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
    ) -> Generator[Answer]:
        """`solve` each position, several at once, and give the answers in order.

        The limits are for each. Another thread reads `positions` ahead. A failure is raised after
        the answers before it. Closing the generator ends the searches.
        """
        return self._answers(positions, time_limit, node_limit, komi, outcome_only, line)

    def analyze_many(
        self,
        positions: Iterable[Position],
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        komi: float = 0.0,
        outcome_only: bool = False,
        line: bool = True,
        lines: bool = False,
        top: int | None = None,
    ) -> Generator[Analysis]:
        """As `solve_many`, with the score of every legal move as well."""
        options.check_top(top)
        extent = line, True, lines, top
        answers = self._answers(positions, time_limit, node_limit, komi, outcome_only, *extent)
        return cast("Generator[Analysis]", answers)

    def solve_batch(
        self,
        game: Game,
        boards: "ArrayLike",
        sides: "ArrayLike",
        *,
        passes: "ArrayLike | None" = None,
        time_limit: float | None = None,
        stop: threading.Event | None = None,
    ) -> Batch:
        """The scores of many positions of one size, given and returned as in `Batch`.

        Args:
            time_limit: For the whole call. The bounds of a row that it cuts short do not meet.
            stop: Set this from any thread to end the search as a time limit would.
        """
        from smallboard.solving.many.arrays import checked_batch  # here, as it loads NumPy
        from smallboard.solving.many.scheduler import Scheduler

        options.check_time_limit(time_limit)
        with Scheduler(self._core, stop, time_limit) as scheduler:
            start, batch = checked_batch(game, boards, sides, passes)
            scheduler.narrow(start, batch)
        return batch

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
        _check(position, komi)
        return estimate_cost(
            position, score=score, komi=komi, outcome_only=outcome_only, samples=samples, seed=seed,
            threads=self._core.threads, memory=self._core.memory,
            deadline=_deadline(time_limit, stop),
        )  # fmt: skip

    def _answers(
        self,
        positions: Iterable[Position],
        time_limit: float | None,
        node_limit: int | None,
        komi: float,
        outcome_only: bool,
        *extent: Any,
    ) -> Generator[Answer]:
        """`extent` is the rest of each `Request`. The options are checked before it is iterated."""
        from smallboard.solving.many.scheduler import Scheduler  # here, as few programs need it

        options.check_limits(time_limit, node_limit)
        options.check_komi(komi)

        def request_of(position: Position) -> Request:
            check_position(position)
            return Request(position, komi, komi if outcome_only else None, *extent)

        def answers() -> Generator[Answer]:
            with Scheduler(self._core) as scheduler:
                pairs = scheduler.answers(positions, request_of, time_limit, node_limit)
                with closing(pairs):
                    yield from (cast(Answer, answer) for _, answer in pairs)

        return answers()


def core_of(solver: Solver) -> SolverCore:
    """What is behind the front door, for the rest of smallboard."""
    return solver._core


def _connected(cluster: "str | distributed.Client") -> Cluster:
    with needing_extra("cluster", "solving on a cluster"):
        from smallboard.proof.executors.dask.executor import DaskCluster
        from smallboard.proof.executors.dask.link import Link
    return DaskCluster(Link(cluster))


def _check(position: Position, komi: float) -> None:
    check_position(position)
    options.check_komi(komi)


def _deadline(
    time_limit: float | None,
    stop: threading.Event | None,
    node_limit: int | None = None,
    soft_time_limit: float | None = None,
) -> Deadline:
    options.check_limits(time_limit, node_limit, soft_time_limit)
    return Deadline(time_limit, stop, node_limit, soft_time_limit)


def _checked(tables: Iterable[Table]) -> tuple[Table, ...]:
    if isinstance(tables, Iterable) and not isinstance(tables, str):
        listed = tuple(tables)
        if all(isinstance(table, Table) for table in listed):
            return listed
    raise OptionError(f"tables must be a list such as [Table.open(path)], not {quoted(tables)}")
