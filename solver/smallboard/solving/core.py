"""The route from a request to its answer: a quick try, and then the full search."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from smallboard import engine
from smallboard.answer import Answer, Progress, Source
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import OptionError
from smallboard.games.position import Position
from smallboard.machine import usable_cores
from smallboard.proof.coordinator import TooCostlyError
from smallboard.proof.deadline import Deadline
from smallboard.saving.outputs import OutputFile, check_search_files
from smallboard.solving.findings import answer_to
from smallboard.solving.full.search import FullSearch
from smallboard.solving.full.session import NewExecutor, Session, open_session
from smallboard.solving.quick.finding import find
from smallboard.solving.quick.pool import SearchPool
from smallboard.solving.request import Request
from smallboard.tables.table import Table
from smallboard.tables.table_set import TableSet

# In the engine's units of work, of which a core does a few million a second.
QUICK_WORK = 20_000  # too little to be worth more threads, or to delay a stop

_MOST_BOARDS = 16  # whose tables and searches are kept at hand


class SolverCore:
    """All that is behind a `Solver`, for the rest of smallboard. It checks no arguments.

    Threads may share it. A try counts its nodes in the deadline, and so against what follows it.
    """

    def __init__(
        self, threads: int, memory: int, tables: tuple[Table, ...], cluster: NewExecutor | None
    ) -> None:
        self.threads = threads
        self.memory = memory
        self.tables = tables
        self._cluster = cluster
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
        may_try = checkpoint is None and not (certificate or check or self._cluster)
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
        work = (
            deadline.worth_risking(work) if work and not engine.is_plainly_too_big(position) else 0
        )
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
        position = request.position
        tables = self.tables_for(position.game, position.size)
        with open_session(
            position, partial(self._new_search, position), tables, 1, deadline
        ) as session:
            session.coordinator.work_limit = work
            with suppress(TooCostlyError):
                return FullSearch(session, request, deadline).run()
        return None

    def session(
        self,
        position: Position,
        deadline: Deadline,
        checkpoint: str | os.PathLike[str] | None = None,
        certificate: OutputFile | None = None,
        check: bool = False,
    ) -> AbstractContextManager[Session]:
        """For full searches under the rules of `position`, on all the threads or the cluster."""
        proof, path = None, None if checkpoint is None else Path(checkpoint)
        if path or certificate:
            inputs = [table.path for table in self.tables]
            check_search_files(path, [certificate] if certificate else [], inputs)
        if check or certificate:
            from smallboard.proof.certificates.certifier import certifying  # few solves need it

            if self._cluster:
                raise OptionError("a cluster cannot write a certificate: use a solver without one")
            proof = certifying(
                position,
                self.memory,
                file=certificate,
                check=check,
                checkpoint=path,
                must_end=lambda: deadline.is_stopped or not deadline.remaining,
            )
        return open_session(
            position,
            partial(self._new_search, position),
            self.tables_for(position.game, position.size),
            self.threads,
            deadline,
            checkpoint_path=checkpoint,
            new_executor=self._cluster,
            certifying=proof,
        )

    def _new_search(self, position: Position) -> Search:
        return Search(engine.game_for(position), self._transpositions)
