"""Runs tasks on this machine. They spend much of their time in Python, so each needs a process."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from multiprocessing.connection import Connection
from typing import Any

from smallboard.proof.executors.tasks import Allowance, Task, TaskExecutor


def local_executor(kit: object, workers: int, threads: int, memory: int) -> TaskExecutor:
    """The workers divide the threads and the memory among them."""
    if workers == 1:
        return _InlineExecutor(kit, Allowance(threads, memory, threading.Event()))
    return _ProcessExecutor(kit, workers, threads // workers, memory // workers)


class _InlineExecutor:
    """A lone worker is the caller itself."""

    count = idle = 1

    def __init__(self, kit: object, allowance: Allowance) -> None:
        self._kit = kit
        self._allowance = allowance

    def start(self, task: Task) -> Future[Any]:
        future, self.idle = Future[Any](), 0
        future.set_result(task(self._kit, self._allowance))
        return future

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        return list(futures)

    def collect(self, future: Future[Any]) -> Any:
        self.idle = 1
        return future.result()

    def close(self) -> None:
        pass


class _ProcessExecutor:
    """The workers end when their lifeline is closed, as it is even if this process is killed."""

    def __init__(self, kit: object, workers: int, threads: int, memory: int) -> None:
        self.count = self.idle = workers
        context = multiprocessing.get_context("spawn")
        self._lifeline = theirs, _ = context.Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(workers, context, _set_up, (kit, threads, memory, theirs))

    def start(self, task: Task) -> Future[Any]:
        self.idle -= 1
        # A worker that this starts inherits the mask, so Ctrl-C never reaches it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return self._pool.submit(_run, task)
        except BrokenExecutor as error:
            raise _loss() from error
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        return wait(futures, patience, FIRST_COMPLETED).done

    def collect(self, future: Future[Any]) -> Any:
        self.idle += 1
        try:
            return future.result()
        except BrokenExecutor as error:
            raise _loss() from error

    def close(self) -> None:
        for end in self._lifeline:
            end.close()
        self._pool.shutdown(cancel_futures=True)


def _loss() -> OSError:
    return OSError("a worker process was killed: if memory ran out, lower --memory or --threads")


# The rest runs in a worker.

_given: tuple[object, Allowance]
_working = threading.Lock()


def _set_up(kit: object, threads: int, memory: int, lifeline: Connection) -> None:
    global _given
    allowance = Allowance(threads, memory, threading.Event())
    _given = kit, allowance
    threading.Thread(target=_watch, args=(lifeline, allowance.stop), daemon=True).start()


def _run(task: Task) -> Any:
    with _working:
        return task(*_given)


def _watch(lifeline: Connection, stop: threading.Event) -> None:
    """A living parent ends its workers itself. Without one, a task still gets to clear up."""
    lifeline.poll(None)
    stop.set()
    if parent := multiprocessing.parent_process():
        parent.join()
    with _working:
        os._exit(1)  # the main thread would wait for another task for ever
