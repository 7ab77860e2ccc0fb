"""What runs on a Dask worker."""

import pickle
import threading
from uuid import uuid4

from dask.typing import Key
from distributed import Worker, WorkerPlugin, get_worker
from distributed.utils import sync

from smallboard import engine, options
from smallboard.engine.identity import engine_name
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.proof import job
from smallboard.proof.executors.dask.messages import Order, Receipt

PLUGIN_NAME = "smallboard"

# Dask warns of a worker at 70% of its memory limit, and pauses it at 80%.
_SHARE_OF_MEMORY = 0.6
_LEAST_TABLE = 1 << 20

_installing = threading.Lock()


def serve(sender: str, order: bytes) -> bytes:
    """Carry out a pickled `Order`. A worker of another version refuses it, or lacks this."""
    if sender != engine_name():
        raise ImportError(f"its engine is {engine_name()}, not {sender}")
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
        self._running[key] = search
        try:
            if self._worker.state.tasks[key].state != "executing":  # too early for `transition`
                search.stopped = True
            search.replay(order.page)
            report = job.run(search, order.job)
        finally:
            del self._running[key]
        return Receipt(report, name, search.nodes)

    def _search_for(self, order: Order) -> tuple[str, Search]:
        """A thread keeps its search, and so its move history, for the length of a session."""
        thread = self._thread
        if getattr(thread, "session", None) != order.session:
            thread.search = Search(engine.game_for(order.position), self._table)
            thread.session, thread.name = order.session, uuid4().hex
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
