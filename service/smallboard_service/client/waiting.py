"""How the client waits for a call, heeding its caller's `stop` and reporting progress."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import grpc

from smallboard import Answer, Progress

ReplyT = TypeVar("ReplyT")
AnswerT = TypeVar("AnswerT", bound=Answer)
Start = Callable[[float | None], Any]
"""Starts a call with this time limit."""

_STOP_CHECK_SECONDS = 0.01
_PROGRESS_SECONDS = 0.25
# After a stop the proofs are kept but not the estimates, which choose among unproven moves.
_MOVE_CHOICE_SECONDS = 0.05


def last_reply(
    start: Start,
    read: Callable[[Any], Iterator[ReplyT]],
    time_limit: float | None,
    stop: threading.Event | None,
    report: Callable[[ReplyT], None] | None = None,
    *,
    may_be_silent: bool = True,
) -> ReplyT:
    """Start a call, and return the last of what `read` makes of it, or the latest on `stop`.

    Unless the call `may_be_silent`, the first report waits for its first reply.
    """
    reported = time.monotonic()
    latest: deque[ReplyT] = deque(maxlen=1)

    def so_far(seconds: float) -> ReplyT:
        # Some calls are silent until they end, but a second, brief one sees what they have proven.
        return latest[0] if latest else next(read(start(seconds)))

    with ThreadPoolExecutor(1) as reader:
        call = start(time_limit)
        try:
            if stop is None and report is None:
                return deque(read(call), maxlen=1)[0]
            reading = reader.submit(latest.extend, read(call))
            while wait([reading], _STOP_CHECK_SECONDS).not_done:
                if stop is not None and stop.is_set():
                    call.cancel()
                    return so_far(_MOVE_CHOICE_SECONDS)
                is_due = time.monotonic() > reported + _PROGRESS_SECONDS
                if report is not None and is_due and (latest or may_be_silent):
                    with suppress(grpc.RpcError):  # a server that is stopping still owes the answer
                        report(so_far(0))
                    reported = time.monotonic()
            reading.result()
            return latest[0]
        finally:
            call.cancel()


def last_answer(
    start: Start,
    read: Callable[[Any], Iterator[AnswerT]],
    time_limit: float | None,
    stop: threading.Event | None,
    on_progress: Callable[[Progress], None] | None,
) -> AnswerT:
    """As `last_reply`. An answer from before the call's end is given the time that has passed."""
    started = time.monotonic()

    def timed(answer: AnswerT) -> AnswerT:
        return replace(answer, seconds=time.monotonic() - started)

    def report(answer: AnswerT) -> None:
        if on_progress:
            on_progress(Progress(answer=timed(answer), proof_done=0.0))

    answer = last_reply(start, read, time_limit, stop, report if on_progress else None)
    return timed(answer) if stop is not None and stop.is_set() else answer


def only_reply(call: Any) -> Iterator[Any]:
    yield call.result()
