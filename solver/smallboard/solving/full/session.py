"""What full searches of one game and size work with: threads, a proof graph and its checkpoint."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from smallboard.engine.search.alphabeta import Search
from smallboard.errors import ContradictionError
from smallboard.games.position import Position
from smallboard.proof.checkpoints.checkpoint import Checkpoint
from smallboard.proof.coordinator import Coordinator
from smallboard.proof.deadline import Deadline
from smallboard.proof.executors.protocol import Executor
from smallboard.proof.executors.threads import SearchThreads, ThreadExecutor
from smallboard.proof.frontier import Frontier
from smallboard.proof.graph import Graph
from smallboard.solving.full.root import Root
from smallboard.tables.table_set import TableSet

if TYPE_CHECKING:
    from smallboard.proof.certificates.certifier import Certifier

NewExecutor = Callable[[Position, Search], Executor]


class Session:
    """A solve has one for its request. The build of a table keeps one for all of its own."""

    def __init__(
        self,
        coordinator: Coordinator,
        threads: SearchThreads,
        executor: Executor,
        tables: TableSet,
        certifier: "Certifier | None",
    ) -> None:
        self.coordinator = coordinator
        self.certifier = certifier
        self.threads = threads
        """This machine's. They run the jobs too, unless a cluster does."""
        self._executor = executor
        self.tables = tables
        self.has_used_tables = False

    @property
    def nodes(self) -> int:
        return self.coordinator.search.nodes + self.threads.nodes + self._executor.nodes

    @property
    def finished_nodes(self) -> int:
        """Without those of running jobs. Between searches it is the same as `nodes`."""
        return self.coordinator.nodes + self.threads.collected_nodes

    @property
    def is_local(self) -> bool:
        """Whether its jobs run on this machine."""
        return isinstance(self._executor, ThreadExecutor)

    def root(self, position: Position) -> Root:
        root = Root(position, self.coordinator.search, self.tables)
        self.has_used_tables |= root.uses_tables
        return root


@contextmanager
def open_session(
    position: Position,
    new_search: Callable[[], Search],
    tables: TableSet,
    thread_count: int,
    deadline: Deadline,
    *,
    checkpoint_path: str | os.PathLike[str] | None = None,
    new_executor: NewExecutor | None = None,
    certifying: "AbstractContextManager[Certifier] | None" = None,
) -> Iterator[Session]:
    """For the rules and size of `position`. A contradiction is blamed on the files in use.

    When `certifying`, it takes no bound from `new_search`, the tables or the checkpoint.
    """
    with ExitStack() as stack:
        checkpoint = None
        if checkpoint_path is not None:
            checkpoint = stack.enter_context(Checkpoint(checkpoint_path, position))
        # After the checkpoint, so that no record is begun beside one that is refused.
        certifier = stack.enter_context(certifying) if certifying else None
        if certifier:
            new_search, tables = certifier.new_search, TableSet((), position.game, position.size)
        trusts_checkpoint = certifier is None
        search = new_search()
        threads = stack.enter_context(closing(SearchThreads(thread_count, new_search)))
        executor = new_executor(position, search) if new_executor else ThreadExecutor(threads)
        stack.callback(executor.close)
        if checkpoint and trusts_checkpoint:
            checkpoint.restore(search, executor.share, deadline)
        frontier = Frontier(checkpoint.graph if checkpoint else Graph(), search, trusts_checkpoint)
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
