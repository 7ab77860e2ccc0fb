"""The connection to a Dask scheduler: which workers it has, and a way to call on one."""

import asyncio
import logging
import pickle
import weakref
from collections.abc import Coroutine
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

import distributed

from smallboard.engine.identity import engine_name
from smallboard.errors import ClusterError, OptionError, quoted
from smallboard.proof.executors.dask.messages import Order, TaskOrder
from smallboard.proof.executors.dask.tasks import Demand, submit
from smallboard.proof.executors.dask.worker import serve

T = TypeVar("T")

_SECONDS_TO_CONNECT = 4
_SECONDS_OF_SILENCE = 60
_SECONDS_TO_RELEASE = 0.03

_log = logging.getLogger("smallboard.cluster")


class Link:
    """Once it is made, nothing here waits for the network, so a search can always be stopped.

    The coroutines run on the Dask client's thread, and only they change its state.
    """

    def __init__(self, cluster: str | distributed.Client) -> None:
        if isinstance(cluster, distributed.Client):
            self._client: Any = cluster
        else:
            self._client = _connect(cluster)
            weakref.finalize(self, _close, self._client)
        if self._client.status != "running":
            raise ClusterError("the Dask client is not connected to a scheduler")
        if self._client.asynchronous:
            raise OptionError("the Dask client must not be asynchronous: a solve would block it")
        self.address: str = self._client.scheduler.address
        self._refused: set[str] = set()
        self._has_served = False
        self._demands: dict[str, Demand] = {}

    def call_roll(self, session: str, threads_wanted: int) -> Future[dict[str, int]]:
        """The threads of each worker that can take jobs. A cluster that grows hears the demand."""
        return self._spawn(self._call_roll(session, threads_wanted))

    def withdraw(self, session: str) -> None:
        """The session wants no more threads."""
        with suppress(ClusterError):
            self._spawn(self._withdraw(session))

    def send(self, worker: str, order: Order | TaskOrder) -> Future[Any]:
        """The receipt, or None if the worker died or was refused. Cancelling it stops the work."""
        return self._spawn(self._send(worker, pickle.dumps(_SelfServing(pickle.dumps(order)))))

    def is_refused(self, worker: str) -> bool:
        return worker in self._refused

    def check(self) -> None:
        if self._client.status != "running":
            raise self._loss()

    async def _withdraw(self, session: str) -> None:
        if demand := self._demands.pop(session, None):
            demand.withdraw()

    async def _call_roll(self, session: str, threads_wanted: int) -> dict[str, int]:
        try:
            self.check()
            if session not in self._demands:
                self._demands[session] = Demand(self._client)
            self._demands[session].ask_for(threads_wanted)
            roll = self._client.scheduler.ncores_running()
            present: dict[str, int] = await asyncio.wait_for(roll, _SECONDS_OF_SILENCE)
        except (OSError, RuntimeError) as error:
            raise self._loss() from error
        # One that comes back at the same address may have been mended.
        self._refused.intersection_update(present)
        if present and self._refused == set(present) and not self._has_served:
            raise ClusterError(
                f"every worker of {self.address} was refused: "
                "install this version of smallboard on each, and restart them"
            )
        return {w: threads for w, threads in present.items() if w not in self._refused}

    async def _send(self, worker: str, call: bytes) -> Any:
        self.check()
        future = submit(self._client, worker, call)
        try:
            await future.exception()
            # Dask fetches results in batches, and one cancelled fetch would cancel all that follow.
            return await asyncio.shield(self._fetch(worker, future))
        finally:
            # Dask spaces its messages 10 ms apart, so a prompt release would delay the next task.
            delay = _SECONDS_TO_RELEASE if future.done() else 0
            asyncio.get_running_loop().call_later(delay, future.release)

    async def _fetch(self, worker: str, future: Any) -> Any:
        try:
            receipt = pickle.loads(await future)
        except (distributed.KilledWorker, CancelledError):
            return None
        except (ImportError, FileNotFoundError) as error:
            if worker not in self._refused:
                _log.warning("Warning: refused the worker %s: %s.", worker, error)
                self._refused.add(worker)
            return None
        except Exception as error:
            self.check()
            raise ClusterError(f"a job failed on the worker {worker}: {error!r}") from error
        self._has_served = True
        return receipt

    def _spawn(self, coroutine: Coroutine[Any, Any, T]) -> Future[T]:
        try:
            return asyncio.run_coroutine_threadsafe(coroutine, self._client.loop.asyncio_loop)
        except RuntimeError as error:  # a closed client has no loop
            coroutine.close()
            raise self._loss() from error

    def _loss(self) -> ClusterError:
        return ClusterError(
            f"lost the Dask scheduler at {self.address}: start it again, "
            "and resume from the checkpoint if there is one"
        )


class _SelfServing:
    """Unpickling this serves the order.

    Dask then sees only bytes. Its scheduler needs no smallboard, and a worker without it fails one
    task, where a function that it could not import would end the worker.
    """

    def __init__(self, order: bytes) -> None:
        self._order = order

    def __reduce__(self) -> tuple[object, ...]:
        return serve, (engine_name(), self._order)


def _connect(address: str) -> distributed.Client:
    example = "such as 'tcp://127.0.0.1:8786'"
    if not isinstance(address, str) or not address.strip():
        raise OptionError(
            f"the cluster must be a Dask client or an address, {example}, not {quoted(address)}"
        )
    try:
        with ThreadPoolExecutor(1) as thread:  # as the caller's may have an event loop already
            thread.submit(asyncio.run, _greet(address)).result()
        return distributed.Client(  # type: ignore[no-untyped-call]
            address, timeout=_SECONDS_TO_CONNECT, set_as_default=False
        )
    except (ValueError, TypeError, OverflowError) as error:
        raise OptionError(
            f"cannot use the cluster {quoted(address)} ({error}): give an address {example}"
        ) from error
    except Exception as error:  # another kind of server may answer with anything
        raise ClusterError(
            f"cannot reach a Dask scheduler at {quoted(address)} ({_root_cause(error)}): "
            "check the address and the TLS settings, and that `dask scheduler` is running"
        ) from error


async def _greet(address: str) -> None:
    """A Dask client would wait for ever on a port that is open but silent."""
    dask: Any = distributed
    security = dask.Security().get_connection_args("client")
    if address.startswith("tls://") and not security["ssl_context"]:
        raise ConnectionError("DASK_DISTRIBUTED__COMM__TLS__CA_FILE or the certificate is not set")
    async with (
        asyncio.timeout(_SECONDS_TO_CONNECT * 1.25),
        dask.rpc(address, timeout=_SECONDS_TO_CONNECT, connection_args=security) as server,
    ):
        if (kind := (await server.identity())["type"]) != "Scheduler":
            raise ConnectionError(f"it is a {kind}")


def _root_cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return str(error) or "no answer"


def _close(client: Any) -> None:
    if client.asynchronous:  # as the garbage collector is running on the client's own thread
        client.loop.add_callback(client.close)
        return
    with suppress(OSError):  # the scheduler may have gone
        client.close(timeout=1)
