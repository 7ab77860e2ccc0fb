"""The account of each call, which ends as a line of the log and in the metrics."""

import time
from contextvars import ContextVar

from smallboard.errors import quoted
from smallboard_service.server import metrics
from smallboard_service.server.callers import Caller
from smallboard_service.server.process import log
from smallboard_service.v1 import solver_pb2 as pb

# A caller may name any method, and each label is kept for ever.
_LABELS = set(pb.DESCRIPTOR.services_by_name["SolverService"].methods_by_name)

_current: ContextVar["Call | None"] = ContextVar("call", default=None)
_THIS_PROCESS = Caller.at("", "")


class Call:
    """A call of the method at `path`. The work of the task that makes it is charged to it."""

    def __init__(self, caller: Caller, name: str, path: str) -> None:
        """`name` is the caller's, for the log."""
        self.caller = caller
        self._name = name
        self._path = path
        self._started = time.monotonic()
        self.nodes = 0
        self.timeouts = 0
        _current.set(self)

    def end(self, status: str, cause: str = "") -> None:
        seconds = time.monotonic() - self._started
        name = self._path.rpartition("/")[2]
        method = name if name in _LABELS else "other"
        metrics.CALLS.labels(method, status).inc()
        metrics.CALL_SECONDS.labels(method).observe(seconds)
        # The path and the cause may hold a caller's text, so both are escaped.
        line = f"{self._name} {quoted(self._path, 100)} {status} {seconds * 1000:.1f}ms"
        if self.nodes or self.timeouts:
            line += f" nodes={self.nodes}"
        if self.timeouts:
            line += f" timed_out={self.timeouts}"
        log.info(f"{line} {quoted(cause, 300)}" if cause else line)


def current_caller() -> Caller:
    return call.caller if (call := _current.get()) else _THIS_PROCESS


def charge(source: str | None, nodes: int = 0, timed_out: bool = False) -> None:
    """Count an answer, unless none was given, and charge what it cost to the call in hand."""
    if source is not None:
        metrics.ANSWERS[source].inc()
    if not (nodes or timed_out):
        return
    metrics.NODES.inc(nodes)
    metrics.TIMEOUTS.inc(timed_out)
    if call := _current.get():
        call.nodes += nodes
        call.timeouts += timed_out
