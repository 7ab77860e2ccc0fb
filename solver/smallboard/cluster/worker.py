"""What runs on a Dask worker."""

import pickle
import threading
from uuid import uuid4

from dask.typing import Key
from distributed import Worker, WorkerPlugin, get_worker
from distributed.utils import sync

from smallboard import engine, options
from smallboard.cluster.engine_id import ENGINE_ID
from smallboard.cluster.messages import Order, Receipt
from smallboard.engine.journal import Journal
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable
from smallboard.search import task

PLUGIN_NAME = "smallboard"

# Dask warns of a worker at 70% of its memory limit, and pauses it at 80%.
_SHARE_OF_MEMORY = 0.6
_LEAST_TABLE = 1 << 20

_installing = threading.Lock()


def serve(engine_id: str, order: bytes) -> bytes:
    """Carry out a pickled `Order`. Every release must keep this signature, and this refusal."""
    if engine_id != ENGINE_ID:
        raise ImportError(f"its engine is {ENGINE_ID}, not {engine_id}")
    worker = get_worker()
    return pickle.dumps(_station_of(worker).run(worker.get_current_task(), pickle.loads(order)))


class Station(WorkerPlugin):
    """Keeps a worker's transposition table, and stops the search of a task that Dask cancels."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._table = TranspositionTable(_table_bytes(worker))
        self._thread = threading.local()
        self._running: dict[Key, Search] = {}

    def transition(self, key: Key, start: str, finish: str, **_: object) -> None:
        # A task leaves this state before its search ends only if Dask has given it up.
        if start == "executing" and (search := self._running.get(key)):
            search.stopped = True

    def teardown(self, worker: Worker) -> None:
        for search in list(self._running.values()):
            search.stopped = True

    def run(self, key: Key, order: Order) -> Receipt:
        name, search = self._search_for(order)
        search.stopped = False
        search.journal = journal = Journal(order.position.size.area, order.least_work)
        self._running[key] = search
        try:
            if self._worker.state.tasks[key].state != "executing":  # too early for `transition`
                search.stopped = True
            for page in order.pages:
                search.replay(page)
            report = task.run(search, order.task, order.wants_findings)
        finally:
            del self._running[key]
        return Receipt(report, journal.take(), name, search.nodes)

    def _search_for(self, order: Order) -> tuple[str, Search]:
        """A thread keeps its search, and so its habits, for the length of a query."""
        thread = self._thread
        if getattr(thread, "query", None) != order.query:
            thread.search = Search(engine.game_for(order.position), self._table)
            thread.query, thread.name = order.query, uuid4().hex
        return thread.name, thread.search


def _station_of(worker: Worker) -> Station:
    """Installed by the first task. Were it left with the scheduler, it would outlast the solve."""
    with _installing:
        if not isinstance(station := worker.plugins.get(PLUGIN_NAME), Station):
            station = Station(worker)
            sync(worker.loop, worker.plugin_add, station, PLUGIN_NAME)
        return station


def _table_bytes(worker: Worker) -> int:
    if not (limit := worker.memory_manager.memory_limit):
        return options.memory_bytes(None)
    spare = int(limit * _SHARE_OF_MEMORY) - int(worker.monitor.get_process_memory())
    return max(spare, _LEAST_TABLE)
