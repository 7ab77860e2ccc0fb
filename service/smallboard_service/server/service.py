"""What each method of solver.proto does, whatever transport carries it."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from smallboard import InputError, Solver
from smallboard_service.server import metrics
from smallboard_service.server.answering import Answerer
from smallboard_service.server.callers import Admission
from smallboard_service.server.calls import current_caller
from smallboard_service.server.errors import RefusalError, code_of
from smallboard_service.server.limits import (
    MAX_ID_LENGTH,
    MAX_UNARY_CALLS,
    Limits,
    check_length,
    check_position_size,
    latest_start,
)
from smallboard_service.server.questions import AnalyzeQuestion, BestMoveQuestion, EvaluateQuestion
from smallboard_service.server.reviewing import Reviews
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire import encoding, messages

T = TypeVar("T")


class Service:
    """Answers requests on one event loop.

    `timeout` is the seconds until the caller gives up. Bad requests raise InputError, and those
    that cannot be served now RefusalError. Cancelling a call stops its search.
    """

    def __init__(self, solver: Solver, limits: Limits) -> None:
        self._solver = solver
        self._answerer = Answerer(limits)
        self._reviews = Reviews(solver, limits, self._answerer.slots)
        # Apart, so that streams which lie open leave room for calls.
        self._streams = Admission(limits.max_streams, "streams")
        self._unary_calls = Admission(MAX_UNARY_CALLS, "calls")

    @contextmanager
    def admitting(self, is_stream: bool) -> Iterator[None]:
        """For the whole of the call in hand, from before its request is read."""
        if is_stream:
            with self._streams.of(current_caller()), metrics.STREAMS.track_inprogress():
                yield
        else:
            with self._unary_calls.of(current_caller()):
                yield

    async def quickly(self, work: Callable[[], T], timeout: float | None = None) -> T:
        """Do work that is not a search, but would hold up the loop."""
        return await self._answerer.workers.run(work, latest_start(timeout))

    async def evaluate(
        self, request: pb.EvaluateRequest, timeout: float | None = None
    ) -> pb.EvaluateResponse:
        question = EvaluateQuestion(self._solver, request)
        return pb.EvaluateResponse(evaluation=await self._answerer.reply(question, timeout))

    async def evaluate_one_of_many(
        self, request: pb.EvaluateManyRequest, timeout: float | None = None
    ) -> pb.EvaluateManyResponse:
        """Like `evaluate`, but a failure is part of the reply."""
        try:
            check_length("id", request.id, MAX_ID_LENGTH)
            reply = await self._answerer.reply(EvaluateQuestion(self._solver, request), timeout)
        except (InputError, RefusalError) as error:
            return pb.EvaluateManyResponse(id=request.id, error=_error_message(error))
        return pb.EvaluateManyResponse(id=request.id, evaluation=reply)

    async def best_move(
        self, request: pb.BestMoveRequest, timeout: float | None = None
    ) -> pb.BestMoveResponse:
        return await self._answerer.reply(BestMoveQuestion(self._solver, request), timeout)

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

        question = AnalyzeQuestion(self._solver, request)
        final = asyncio.create_task(self._answerer.reply(question, timeout, on_report))
        final.add_done_callback(lambda _: changed.set())
        try:
            while await changed.wait() and not final.done():
                changed.clear()
                if unsent:
                    yield unsent.pop()
            yield final.result()
        finally:
            final.cancel()

    async def analyze_one_of_many(
        self, request: pb.AnalyzeManyRequest, timeout: float | None = None
    ) -> pb.AnalyzeManyResponse:
        """The final analysis alone. A failure is part of the reply."""
        try:
            check_length("id", request.id, MAX_ID_LENGTH)
            reply = await self._answerer.reply(AnalyzeQuestion(self._solver, request), timeout)
        except (InputError, RefusalError) as error:
            return pb.AnalyzeManyResponse(id=request.id, error=_error_message(error))
        return pb.AnalyzeManyResponse(id=request.id, analysis=reply)

    def review(
        self, request: pb.ReviewRequest, timeout: float | None = None
    ) -> AsyncGenerator[pb.ReviewResponse]:
        """Reports, then the final review."""
        return self._reviews.run(request, timeout)

    async def list_moves(
        self, request: pb.ListMovesRequest, timeout: float | None = None
    ) -> pb.ListMovesResponse:
        check_position_size(request.position)
        return await self.quickly(
            lambda: encoding.moves_message(messages.read_record(request)), timeout
        )

    async def list_tables(
        self, _request: pb.ListTablesRequest, timeout: float | None = None
    ) -> pb.ListTablesResponse:
        tables = (encoding.table_message(each.info) for each in self._solver.tables)
        return await self.quickly(lambda: pb.ListTablesResponse(tables=tables), timeout)

    @property
    def is_halted(self) -> bool:
        return self._answerer.slots.halted

    def halt(self) -> None:
        """Make every call, now and later, answer with what is known."""
        self._answerer.slots.halt()


def _error_message(error: InputError | RefusalError) -> pb.EvaluateManyResponse.Error:
    return pb.EvaluateManyResponse.Error(code=code_of(error), message=str(error))
