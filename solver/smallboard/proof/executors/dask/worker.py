"""What runs on a Dask worker."""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

from dask.typing import Key
from distributed import Worker, WorkerPlugin, get_worker
from distributed.utils import sync

from smallboard import engine, options
from smallboard.engine.identity import engine_name
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import CertificateError, InputError
from smallboard.proof import job
from smallboard.proof.executors.dask.messages import Order, Receipt, TaskOrder, TaskReceipt
from smallboard.proof.executors.tasks import Allowance

PLUGIN_NAME = "smallboard"

# Dask warns of a worker at 70% of its memory limit, and pauses it at 80%.
_SHARE_OF_MEMORY = 0.6
_LEAST_TABLE = 1 << 20

_installing = threading.Lock()


def serve(sender: str, order: bytes) -> bytes:
    """Carry out a pickled order. A worker of another version refuses it, or lacks this."""
    if sender != engine_name():
        raise ImportError(f"its engine is {engine_name()}, not {sender}")
    worker, ordered = get_worker(), pickle.loads(order)
    station = _station_of(worker)
    run = station.run_job if isinstance(ordered, Order) else station.run_task
    return pickle.dumps(run(worker.get_current_task(), ordered))


class Station(WorkerPlugin):
    """Keeps a worker's transposition table, and stops the work of an order that Dask cancels."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._memory = _table_bytes(worker)
        self._table = TranspositionTable(self._memory)
        self._thread = threading.local()
        self._kit: tuple[str, object] = "", None
        """That of the latest session with tasks."""
        self._running: dict[Key, Callable[[], None]] = {}
        """What stops each."""

    def transition(self, key: Key, start: str, finish: str, **_: object) -> None:
        # A task leaves this state before its search ends only if Dask has given it up.
        if start == "executing" and (stop := self._running.get(key)):
            stop()

    def teardown(self, worker: Worker) -> None:
        for stop in list(self._running.values()):
            stop()

    def run_job(self, key: Key, order: Order) -> Receipt:
        name, search = self._search_for(order)
        search.stopped = False
        with self._stoppable(key, partial(setattr, search, "stopped", True)):
            search.replay(order.page)
            report = job.run(search, order.job)
        return Receipt(report, name, search.nodes)

    def run_task(self, key: Key, order: TaskOrder) -> TaskReceipt | None:
        """None if it lacks the kit. Tasks get the memory that the transposition table had."""
        session, kit = self._kit
        if session != order.session:
            if order.kit is None:
                return None
            self._kit = _, kit = order.session, pickle.loads(order.kit)
            self._table, self._thread = TranspositionTable(self._memory), threading.local()
        memory = max(self._memory // self._worker.state.nthreads, _LEAST_TABLE)
        allowance = Allowance(1, memory, threading.Event())
        with self._stoppable(key, allowance.stop.set):
            try:
                return TaskReceipt(order.task(kit, allowance))
            except (InputError, CertificateError) as error:
                return TaskReceipt(error=error)

    @contextmanager
    def _stoppable(self, key: Key, stop: Callable[[], None]) -> Iterator[None]:
        self._running[key] = stop
        try:
            if self._worker.state.tasks[key].state != "executing":  # too early for `transition`
                stop()
            yield
        finally:
            del self._running[key]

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
