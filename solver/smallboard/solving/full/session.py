"""What full searches of one game and size work with: threads, a proof graph and its checkpoint."""

from typing import TYPE_CHECKING

from smallboard.games.position import Position
from smallboard.proof.coordinator import Coordinator
from smallboard.proof.executors.protocol import Executor
from smallboard.proof.executors.threads import SearchThreads, ThreadExecutor
from smallboard.solving.full.root import Root
from smallboard.tables.table_set import TableSet

if TYPE_CHECKING:
    from smallboard.proof.certificates.certifier import Certifier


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
