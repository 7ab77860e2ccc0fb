"""What each method of solver.proto does, whatever transport carries it."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from smallboard import Answer, InputError, Progress, Solver, TableError
from smallboard_service import messages
from smallboard_service.errors import RefusalError, code_of, too_busy
from smallboard_service.limits import (
    MAX_ID_LENGTH,
    WIDEST_MARGIN,
    Limits,
    check_length,
    check_position_size,
    check_question,
    margin,
)
from smallboard_service.recent import RecentReplies
from smallboard_service.slots import SearchSlots
from smallboard_service.v1 import solver_pb2 as pb

_RECENT_BYTES = 16 * 2**20
_LINE_SECONDS = 0.02

Reply = TypeVar("Reply", bound=Message)
T = TypeVar("T")
Request = pb.EvaluateRequest | pb.EvaluateManyRequest | pb.BestMoveRequest | pb.AnalyzeRequest


@dataclass(frozen=True)
class _Method(Generic[Reply]):
    """A way to ask the solver, and to word what it says."""

    ask: Callable[..., Answer]
    encode: Callable[[Any], Reply]
    reply_type: type[Reply]


_EVALUATE = _Method(Solver.solve, messages.evaluation_message, pb.Evaluation)
_ANALYZE = _Method(Solver.analyze, messages.analysis_message, pb.AnalyzeResponse)
_BEST_MOVE = _Method(
    partial(Solver.solve, line=False), messages.best_move_message, pb.BestMoveResponse
)


@dataclass(frozen=True)
class _Result(Generic[Reply]):
    reply: Reply
    has_score: bool
    repeat: bytes | None
    """What to reply to the same question later, unless this answer was cut short."""

    @staticmethod
    def of(method: _Method[Reply], answer: Answer) -> "_Result[Reply]":
        repeat = None
        if not answer.timed_out:
            repeat = method.encode(replace(answer, nodes=0, seconds=0.0)).SerializeToString()
        return _Result(method.encode(answer), answer.score is not None, repeat)


class Service:
    """Answers requests on one event loop, which it never blocks.

    `timeout` is the seconds until the caller gives up. Bad requests raise InputError, and those
    that cannot be served now RefusalError. Cancelling a call stops its search.
    """

    def __init__(self, solver: Solver, limits: Limits) -> None:
        self._solver = solver
        self._limits = limits
        self._slots = SearchSlots(limits.max_searches, limits.max_waiting)
        self._recent = RecentReplies(_RECENT_BYTES)
        # For all that is not a search. It needs the GIL; two let short jobs pass a long one.
        self._quick_threads = ThreadPoolExecutor(2, thread_name_prefix="quick")

    async def evaluate(
        self, request: pb.EvaluateRequest, timeout: float | None = None
    ) -> pb.EvaluateResponse:
        return pb.EvaluateResponse(evaluation=await self._reply(_EVALUATE, request, timeout))

    async def evaluate_one_of_many(
        self, request: pb.EvaluateManyRequest, timeout: float | None = None
    ) -> pb.EvaluateManyResponse:
        """Like `evaluate`, but a failure is part of the reply."""
        try:
            check_length("id", request.id, MAX_ID_LENGTH)
            evaluation = await self._reply(_EVALUATE, request, timeout)
        except (InputError, RefusalError) as error:
            failure = pb.EvaluateManyResponse.Error(code=code_of(error), message=str(error))
            return pb.EvaluateManyResponse(id=request.id, error=failure)
        return pb.EvaluateManyResponse(id=request.id, evaluation=evaluation)

    async def best_move(
        self, request: pb.BestMoveRequest, timeout: float | None = None
    ) -> pb.BestMoveResponse:
        return await self._reply(_BEST_MOVE, request, timeout)

    async def analyze(
        self, request: pb.AnalyzeRequest, timeout: float | None = None
    ) -> AsyncGenerator[pb.AnalyzeResponse]:
        """Reports, then the final analysis. A slow reader misses reports and delays no search."""
        loop = asyncio.get_running_loop()
        unsent: deque[pb.AnalyzeResponse] = deque(maxlen=1)
        changed = asyncio.Event()

        def on_report(reply: pb.AnalyzeResponse) -> None:
            unsent.append(reply)
            loop.call_soon_threadsafe(changed.set)

        final = asyncio.create_task(self._reply(_ANALYZE, request, timeout, on_report))
        final.add_done_callback(lambda _: changed.set())
        try:
            while await changed.wait() and not final.done():
                changed.clear()
                if unsent:
                    yield unsent.pop()
            yield final.result()
        finally:
            final.cancel()

    async def list_moves(self, request: pb.ListMovesRequest) -> pb.ListMovesResponse:
        check_position_size(request.position)
        return await self._quickly(
            lambda: messages.moves_message(messages.read_position(request.position))
        )

    def list_tables(self) -> pb.ListTablesResponse:
        tables = self._solver.tables
        return pb.ListTablesResponse(tables=(messages.table_message(each.info) for each in tables))

    @property
    def is_halted(self) -> bool:
        return self._slots.halted

    def halt(self) -> None:
        """Make every call, now and later, answer with what is known."""
        self._slots.halt()

    async def _reply(
        self,
        method: _Method[Reply],
        request: Request,
        timeout: float | None,
        on_report: Callable[[Reply], None] = lambda _: None,
    ) -> Reply:
        """Answer from a recent reply, or else from what the solver knows, or else by a search."""
        now = time.monotonic()
        end = now + self._limits.seconds_for(request.options, timeout)
        key = _key(method, request)
        if (remembered := self._recent.get(key)) is not None:
            return method.reply_type.FromString(remembered)
        check_question(request.position, request.options)

        result: _Result[Reply] | None = None

        def on_progress(progress: Progress) -> None:
            nonlocal result
            result = _Result.of(method, progress.answer)
            on_report(result.reply)

        def ask(until: float, stop: threading.Event | None = None) -> _Result[Reply]:
            try:
                answer = method.ask(
                    self._solver,
                    messages.read_position(request.position),
                    time_limit=max(until - time.monotonic(), 0),
                    komi=request.options.komi,
                    outcome_only=request.options.outcome_only,
                    stop=stop,
                    on_progress=on_progress,
                )
            except TableError as error:  # the server's fault, not the caller's
                raise RuntimeError(str(error)) from error
            return _Result.of(method, answer)

        # A queue means a loaded server, whose replies are slow to leave.
        wait_until = end if timeout is None else min(end, now + timeout - WIDEST_MARGIN)
        # However slow the work proves, the caller gets what there is before it gives up.
        backstop = None if timeout is None else timeout - 0.8 * margin(timeout)
        with suppress(TimeoutError):
            async with asyncio.timeout(backstop):
                result = await self._quickly(ask, now)
                if result.repeat is None and time.monotonic() < end:
                    if method is _EVALUATE and result.has_score and self._slots.all_busy:
                        # A known score does not queue for the sake of its line.
                        result = await self._quickly(lambda: ask(time.monotonic() + _LINE_SECONDS))
                    else:
                        result = await self._slots.run(partial(ask, end), wait_until) or result
        if result is None:
            raise too_busy("too busy to answer before the deadline")
        if result.repeat is not None:
            self._recent.add(key, result.repeat)
        return result.reply

    async def _quickly(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._quick_threads.submit(work, *arguments))


def _key(method: _Method[Any], request: Request) -> bytes:
    """All that a finished reply depends on, which the time limit is not."""
    options = request.options
    question = f"{method.reply_type.__name__} {options.komi} {options.outcome_only} "
    return question.encode() + request.position.SerializeToString()
