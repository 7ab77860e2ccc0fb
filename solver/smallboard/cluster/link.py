"""The connection to a Dask scheduler: which workers it has, and a way to call on one."""

import asyncio
import logging
import pickle
import weakref
from collections.abc import Coroutine
from concurrent.futures import CancelledError, Future
from time import monotonic
from typing import Any, TypeVar
from uuid import uuid4

from distributed import Client, KilledWorker

from smallboard.cluster import ClusterError
from smallboard.cluster.messages import ENGINE_ID, Order, Receipt
from smallboard.cluster.worker import serve
from smallboard.errors import OptionError, quoted

T = TypeVar("T")

_SECONDS_TO_CONNECT = 4
_SECONDS_BETWEEN_ROLL_CALLS = 0.5
_SECONDS_OF_SILENCE = 60

_log = logging.getLogger("smallboard.cluster")


class Link:
    """Once it is made, nothing here waits for the network, so a search can always be stopped."""

    def __init__(self, cluster: str | Client) -> None:
        if isinstance(cluster, Client):
            self._client = cluster
        else:
            self._client = _connect(cluster)
            weakref.finalize(self, self._client.close, timeout=1)
        if self._client.scheduler is None or self._client.status != "running":
            raise ClusterError("the Dask client is not connected to a scheduler")
        self.address: str = self._client.scheduler.address
        self._refusals: dict[str, str] = {}
        self._has_served = False
        self._roll_call, self._called = self._spawn(self._call_roll()), monotonic()
        self._present = self._answer_to(self._roll_call, _SECONDS_TO_CONNECT)

    def workers(self) -> dict[str, int]:
        """The threads of each worker that can take tasks, as of a moment ago."""
        if self._client.status != "running":
            raise self._loss()
        roll_call, waited = self._roll_call, monotonic() - self._called
        if roll_call.done() or waited > _SECONDS_OF_SILENCE:
            self._present = self._answer_to(roll_call, 0)
            if waited > _SECONDS_BETWEEN_ROLL_CALLS:
                self._roll_call, self._called = self._spawn(self._call_roll()), monotonic()
        present = self._present
        fit = {worker: present[worker] for worker in present if worker not in self._refusals}
        if present and not fit and not self._has_served:
            raise ClusterError(
                f"every worker of {self.address} was refused, as "
                f"{self._refusals[next(iter(present))]}: install this version of smallboard on each"
            )
        return fit

    def send(self, worker: str, order: Order) -> Future[Receipt | None]:
        """The result is None if the worker died or was refused. Cancelling it stops the search."""
        return self._spawn(self._send(worker, pickle.dumps(_Call(pickle.dumps(order)))))

    async def _send(self, worker: str, call: bytes) -> Receipt | None:
        key = f"smallboard-{uuid4().hex}"
        future = None
        try:
            future = self._client.submit(pickle.loads, call, key=key, workers=[worker])
            receipt: Receipt = pickle.loads(await future)
        except (KilledWorker, CancelledError):
            return None
        except ImportError as error:
            self._refuse(worker, str(error))
            return None
        except Exception as error:
            if self._client.status != "running":
                raise self._loss() from error
            raise ClusterError(f"a task failed on the worker {worker}: {error!r}") from error
        finally:
            if future is not None:
                future.release()
        self._has_served = True
        return receipt

    def _refuse(self, worker: str, cause: str) -> None:
        if worker not in self._refusals:
            _log.warning("Refused the worker %s: %s.", worker, cause)
            self._refusals[worker] = cause

    async def _call_roll(self) -> dict[str, int]:
        workers = (await self._client.scheduler.identity(n_workers=-1))["workers"]
        # One that comes back at the same address may have been mended.
        self._refusals = {w: cause for w, cause in self._refusals.items() if w in workers}
        return {w: facts["nthreads"] for w, facts in workers.items() if facts["status"] == "running"}

    def _answer_to(self, roll_call: Future[dict[str, int]], patience: float) -> dict[str, int]:
        try:
            return roll_call.result(patience)
        except (OSError, RuntimeError, CancelledError) as error:
            self._roll_call, self._called = self._spawn(self._call_roll()), monotonic()
            raise self._loss() from error

    def _spawn(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        try:
            return asyncio.run_coroutine_threadsafe(coroutine, self._client.loop.asyncio_loop)
        except RuntimeError as error:  # a closed client has no loop
            coroutine.close()
            raise self._loss() from error

    def _loss(self) -> ClusterError:
        return ClusterError(
            f"lost the Dask scheduler at {self.address}: a checkpoint keeps the finished work"
        )


class _Call:
    """Unpickling this serves the order.

    Dask then sees only bytes. Its scheduler needs no smallboard, and a worker without it fails one
    task, where a function that it could not import would end the worker.
    """

    def __init__(self, order: bytes) -> None:
        self._order = order

    def __reduce__(self) -> tuple[object, ...]:
        return serve, (ENGINE_ID, self._order)


def _connect(address: str) -> Client:
    example = "such as 'tcp://127.0.0.1:8786'"
    if not isinstance(address, str) or not address.strip():
        raise OptionError(
            f"the cluster must be a Dask client or an address, {example}, not {quoted(address)}"
        )
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (ValueError, TypeError, OverflowError) as error:
        raise OptionError(
            f"cannot use the cluster {quoted(address)} ({error}): give an address {example}"
        ) from error
    except (OSError, RuntimeError) as error:
        raise ClusterError(
            f"cannot reach a Dask scheduler at {quoted(address)} ({error.__cause__ or error}): "
            "check the address and the TLS settings, and that `dask scheduler` is running"
        ) from error
