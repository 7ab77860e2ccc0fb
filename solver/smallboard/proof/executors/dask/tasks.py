"""Dask tasks that leave nothing behind on the scheduler, and that tell it what work is waiting.

Everything here runs on the Dask client's thread.
"""

import pickle
from typing import Any
from uuid import uuid4

from dask._expr import LLGExpr
from dask.task_spec import Task

# A scheduler wants a thread for each 5 s of tasks, and takes an unknown task to last 0.5 s.
_PLACEHOLDERS_PER_THREAD = 10
_MOST_AT_ONCE = 500  # more would hold up the jobs
_NO_WORKER_HAS = {"smallboard-placeholder": 1}


def submit(client: Any, worker: str, call: bytes) -> Any:
    """A task that unpickles `call` on that worker."""
    (future,) = _submit(client, "smallboard", 1, call, workers=[worker])
    return future


class Demand:
    """Jobs wait with the coordinator, where a cluster that starts workers on demand cannot see
    them. Tasks that no worker can run stand in for them.
    """

    def __init__(self, client: Any) -> None:
        self._client = client
        self._placeholders: list[Any] = []
        # The scheduler keeps a record of each group of tasks that empties. This keeps ours going.
        self._anchor = _submit(client, "smallboard", 1, b"", resources=_NO_WORKER_HAS)

    def ask_for(self, threads: int) -> None:
        wanted = _PLACEHOLDERS_PER_THREAD * threads
        if (missing := min(wanted - len(self._placeholders), _MOST_AT_ONCE)) > 0:
            self._placeholders += _submit(
                self._client, "smallboard_demand", missing, b"", resources=_NO_WORKER_HAS
            )
        while len(self._placeholders) > wanted:
            self._placeholders.pop().release()

    def withdraw(self) -> None:
        for future in (*self._anchor, *self._placeholders):
            future.release()


def _submit(client: Any, group: str, count: int, call: bytes, **where: object) -> list[Any]:
    """As `Client.submit`, which would add to metadata that the scheduler never frees.

    Every public call does so. The private names are why pyproject.toml puts a ceiling on Dask.
    """
    keys = [f"{group}-{uuid4().hex}" for _ in range(count)]
    tasks = {key: Task(key, pickle.loads, call) for key in keys}
    graph = LLGExpr(tasks, _determ_token=keys[0])  # type: ignore[no-untyped-call]
    futures = client._graph_to_futures(
        graph, keys, span_metadata={}, internal_priority=dict.fromkeys(keys, 0), **where
    )
    return list(futures.values())
