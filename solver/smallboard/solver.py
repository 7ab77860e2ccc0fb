"""The solver: the library's front door."""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from smallboard import engine, options
from smallboard.answer import Analysis, Answer, Progress
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import OptionError, quoted
from smallboard.extras import needing_extra
from smallboard.games.position import Game, Position, check_position
from smallboard.proof.deadline import Deadline
from smallboard.saving.outputs import Kind, OutputFile, check_search_files
from smallboard.solving.cost_estimate import CostEstimate, estimate_cost
from smallboard.solving.query import Query, Question
from smallboard.solving.quick import QuickSolver, quick_work
from smallboard.solving.session import NewExecutor, Session, open_session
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
        self._threads = options.thread_count(threads)
        self._memory = options.memory_bytes(memory)
        self._transpositions = TranspositionTable(self._memory)
        self._tables = _checked(Table.installed() if tables is None else tables)
        self._quick = QuickSolver(self._transpositions, self._tables)
        self._new_executor = None if cluster is None else _executors_on(cluster)

    @property
    def tables(self) -> tuple[Table, ...]:
        """The tables that this solver consults."""
        return self._tables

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
        _check_question(position, komi)
        deadline, tried = _deadline(time_limit, stop, node_limit, soft_time_limit), list[int]()
        if (checkpoint, certificate, self._new_executor) == (None, None, None) and not check:
            work = _quick_work(deadline)
            if answer := self._quick.answer(
                position,
                komi=komi,
                outcome_only=outcome_only,
                line=line,
                work=work,
                on_decline=tried.append,
            ):
                return answer
        question = Question(position, komi, komi if outcome_only else None, on_progress)
        file = None
        if certificate is not None:
            file = OutputFile(Path(certificate), Kind.CERTIFICATE, force)
        with self._session(position, checkpoint, deadline, file, check) as session:
            answer = Query(session, question, deadline, sum(tried)).solve(line)
            if certifier := session.certifier:
                certifier.claim(position, answer.lower, answer.upper)
                certifier.is_cut_short = answer.timed_out
        if check and certifier:  # only now has the checker given its verdict
            certifier.verdict.confirm(str(position), answer.lower, answer.upper)
            return replace(answer, certified=True, resumed=certifier.resumed)
        return answer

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
        _check_question(position, komi=0)
        if type(score) is not int or abs(score) > 1000:
            raise OptionError(
                f"the score must be a whole number from -1000 to 1000, not {quoted(score)}"
            )
        deadline = _deadline(time_limit, stop, node_limit)
        question = Question.at_least(position, score, on_progress)
        with self._session(position, checkpoint, deadline) as session:
            return Query(session, question, deadline).solve(line=False)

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
        _check_question(position, komi)
        options.check_top(top)
        deadline, tried = _deadline(time_limit, stop, node_limit, soft_time_limit), list[int]()
        if checkpoint is None and self._new_executor is None:
            work = _quick_work(deadline)
            if analysis := self._quick.analysis(
                position, komi=komi, line=line, lines=lines, work=work, on_decline=tried.append
            ):
                return analysis
        question = Question(position, komi, komi if outcome_only else None, on_progress)
        with self._session(position, checkpoint, deadline) as session:
            return Query(session, question, deadline, sum(tried)).analyze(line, lines, top)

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
        from smallboard.solving.batch import solve_batch  # here, as it loads NumPy

        options.check_time_limit(time_limit)
        return solve_batch(
            game, boards, sides, passes, time_limit=time_limit, stop=stop,
            threads=self._threads, quick=self._quick, solve=self.solve,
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
        _check_question(position, komi)
        return estimate_cost(
            position, score=score, komi=komi, outcome_only=outcome_only, samples=samples, seed=seed,
            threads=self._threads, memory=self._memory, deadline=_deadline(time_limit, stop),
        )  # fmt: skip

    def _session(
        self,
        position: Position,
        checkpoint: str | os.PathLike[str] | None,
        deadline: Deadline,
        certificate: OutputFile | None = None,
        check: bool = False,
    ) -> AbstractContextManager[Session]:
        proof, path = None, None if checkpoint is None else Path(checkpoint)
        if path or certificate:
            tables = [table.path for table in self._tables]
            check_search_files(path, [certificate] if certificate else [], tables)
        if check or certificate is not None:
            from smallboard.proof.certificates.certifier import (
                certifying,  # here, as few solves need it
            )

            if self._new_executor:
                raise OptionError("a cluster cannot write a certificate: use a solver without one")
            proof = certifying(
                position,
                self._memory,
                file=certificate,
                check=check,
                checkpoint=path,
                must_end=lambda: deadline.is_stopped or not deadline.remaining,
            )
        return open_session(
            position,
            lambda: Search(engine.game_for(position), self._transpositions),
            thread_count=self._threads,
            tables=self._tables,
            checkpoint_path=checkpoint,
            new_executor=self._new_executor,
            deadline=deadline,
            certifying=proof,
        )


def _executors_on(cluster: "str | distributed.Client") -> NewExecutor:
    with needing_extra("cluster", "solving on a cluster"):
        from smallboard.proof.executors.dask.executor import DaskExecutor
        from smallboard.proof.executors.dask.link import Link
    return partial(DaskExecutor, Link(cluster))


def _check_question(position: Position, komi: float) -> None:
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


def _quick_work(deadline: Deadline) -> int:
    return 0 if deadline.is_stopped else quick_work(deadline.remaining, deadline.nodes_left)


def _checked(tables: Iterable[Table]) -> tuple[Table, ...]:
    if isinstance(tables, Iterable) and not isinstance(tables, str):
        listed = tuple(tables)
        if all(isinstance(table, Table) for table in listed):
            return listed
    raise OptionError(f"tables must be a list such as [Table.open(path)], not {quoted(tables)}")
