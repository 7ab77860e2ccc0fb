"""The route from a request to its answer: a quick try, and then the full search."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from smallboard import engine
from smallboard.answer import Answer, Progress, Source
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import ContradictionError, OptionError
from smallboard.games.position import Position
from smallboard.machine import usable_cores
from smallboard.proof.checkpoints.checkpoint import Checkpoint
from smallboard.proof.coordinator import Coordinator, TooCostlyError
from smallboard.proof.deadline import Deadline
from smallboard.proof.executors.protocol import Cluster
from smallboard.proof.executors.threads import SearchThreads, ThreadExecutor
from smallboard.proof.frontier import Frontier
from smallboard.proof.graph import Graph
from smallboard.saving.outputs import OutputFile, check_search_files
from smallboard.solving.findings import answer_to
from smallboard.solving.full.search import FullSearch
from smallboard.solving.full.session import Session
from smallboard.solving.quick.finding import find
from smallboard.solving.quick.pool import SearchPool
from smallboard.solving.request import Request
from smallboard.tables.table import Table
from smallboard.tables.table_set import TableSet

if TYPE_CHECKING:
    from smallboard.proof.certificates.record import Assumption

# In the engine's units of work, of which a core does a few million a second.
QUICK_WORK = 20_000  # too little to be worth more threads, or to delay a stop

_MOST_BOARDS = 16  # whose tables and searches are kept at hand


class SolverCore:
    """All that is behind a `Solver`, for the rest of smallboard. It checks no arguments.

    Threads may share it. A try counts its nodes in the deadline, and so against what follows it.
    """

    def __init__(
        self, threads: int, memory: int, tables: tuple[Table, ...], cluster: Cluster | None
    ) -> None:
        self.threads = threads
        self.memory = memory
        self.tables = tables
        self.cluster = cluster
        self._transpositions = TranspositionTable(memory)
        self.searches = SearchPool(self._transpositions, _MOST_BOARDS + usable_cores())
        self.tables_for = lru_cache(_MOST_BOARDS)(partial(TableSet, tables))
        """By game and size."""

    def answer(
        self,
        request: Request,
        deadline: Deadline,
        on_progress: Callable[[Progress], None] | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        certificate: OutputFile | None = None,
        check: bool = False,
    ) -> Answer:
        """A quick try leaves nothing in a checkpoint or a certificate, so they rule it out."""
        may_try = checkpoint is None and not (certificate or check or self.cluster)
        if may_try and (answer := self.try_quickly(request, deadline)):
            return answer
        position = request.position
        with self.session(position, deadline, checkpoint, certificate, check) as session:
            answer = FullSearch(session, request, deadline, on_progress).run()
            if certifier := session.certifier:
                certifier.claim(position, answer.lower, answer.upper)
                certifier.is_cut_short = answer.timed_out
        if check and certifier:  # only now has the checker given its verdict
            certifier.verdict.confirm(str(position), answer.lower, answer.upper)
            return replace(answer, certified=True, resumed=certifier.resumed)
        return answer

    def try_quickly(
        self, request: Request, deadline: Deadline, work: int = QUICK_WORK
    ) -> Answer | None:
        """The whole answer, if the tables or this much work on the calling thread give it."""
        position = request.position
        if work:
            work = 0 if engine.is_plainly_too_big(position) else deadline.worth_risking(work)
        tables, quick = self.tables_for(position.game, position.size), self.searches.take(position)
        nodes_before = quick.search.nodes
        found = find(quick, tables, request, work)
        if found is None or found.source is Source.SEARCH:
            deadline.earlier_nodes += quick.search.nodes - nodes_before
        self.searches.give_back(position, quick)
        return found and answer_to(request, found, deadline.earlier_nodes, deadline.elapsed)

    def try_alone(self, request: Request, deadline: Deadline, work: float) -> Answer | None:
        """As `answer`, on one thread of this machine. None if that needs more than `work`."""
        if answer := self.try_quickly(request, deadline):
            return answer
        with self.session(request.position, deadline, is_alone=True) as session:
            session.coordinator.work_limit = work
            with suppress(TooCostlyError):
                return FullSearch(session, request, deadline).run()
        return None

    @contextmanager
    def session(
        self,
        position: Position,
        deadline: Deadline,
        checkpoint_path: str | os.PathLike[str] | None = None,
        certificate: OutputFile | None = None,
        check: bool = False,
        is_alone: bool = False,
        assumed: "Sequence[Assumption]" = (),
    ) -> Iterator[Session]:
        """For full searches under the rules of `position`: on all the threads or the cluster, or
        else alone. A contradiction is blamed on the files in use. The checker is given what is
        `assumed`.
        """
        path = None if checkpoint_path is None else Path(checkpoint_path)
        if path or certificate:
            inputs = [table.path for table in self.tables]
            check_search_files(path, [certificate] if certificate else [], inputs)
        if self.cluster and (check or certificate):
            raise OptionError("a cluster cannot write a certificate: use a solver without one")

        def new_search() -> Search:
            if certifier:
                return certifier.new_search()
            return Search(engine.game_for(position), self._transpositions)

        with ExitStack() as stack:
            checkpoint = stack.enter_context(Checkpoint(path, position)) if path else None
            certifier, tables = None, self.tables_for(position.game, position.size)
            # After the checkpoint, so that no record is begun beside one that is refused.
            if check or certificate:
                from smallboard.proof.certificates.certifier import certifying  # few solves need it

                proof = certifying(
                    position, self.memory, file=certificate, check=check, checkpoint=path,
                    assumed=assumed, must_end=lambda: deadline.is_stopped or not deadline.remaining,
                )  # fmt: skip
                # It takes no bound from the tables, the checkpoint or earlier searches.
                certifier = stack.enter_context(proof)
                tables = TableSet((), position.game, position.size)
            count, cluster = (1, None) if is_alone else (self.threads, self.cluster)
            search = new_search()
            threads = stack.enter_context(closing(SearchThreads(count, new_search)))
            executor = cluster.executor(position, search) if cluster else ThreadExecutor(threads)
            stack.callback(executor.close)
            if checkpoint and not certifier:
                checkpoint.restore(search, executor.share, deadline)
            frontier = Frontier(checkpoint.graph if checkpoint else Graph(), search, not certifier)
            coordinator = Coordinator(search, frontier, executor, checkpoint)
            session = Session(coordinator, threads, executor, tables, certifier)
            try:
                yield session
            except ContradictionError as error:
                if session.has_used_tables:
                    raise tables.doubt() from error
                if checkpoint and checkpoint.had_proofs:
                    raise checkpoint.doubt() from error
                raise
