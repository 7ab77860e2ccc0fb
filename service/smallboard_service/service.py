"""What each method of solver.proto does, whatever transport carries it."""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

from google.protobuf.message import Message

from smallboard import Answer, InputError, Position, Progress, Solver
from smallboard_service import messages
from smallboard_service.errors import RefusalError, code_of
from smallboard_service.limits import Limits, check_length, check_position_size, check_question
from smallboard_service.recent import RecentReplies
from smallboard_service.slots import SearchSlots
from smallboard_service.v1 import solver_pb2 as pb

RECENT_BYTES = 16 * 2**20

Reply = TypeVar("Reply", bound=Message)
Result = TypeVar("Result")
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


class Service:
    """Answers requests on one event loop, which it never blocks.

    `timeout` is the seconds until the caller gives up. Bad requests raise InputError, and those
    that cannot be served now RefusalError. Cancelling a call stops its search.
    """

    def __init__(self, solver: Solver, limits: Limits) -> None:
        self._solver = solver
        self._limits = limits
        self._slots = SearchSlots(limits.max_searches, limits.max_waiting)
        self._recent = RecentReplies(RECENT_BYTES)
        # For all that is not a search. It needs the GIL, so more threads would not be faster.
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
            check_length("id", request.id)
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
        latest: Progress | None = None
        changed = asyncio.Event()

        def report(progress: Progress) -> None:
            nonlocal latest
            latest = progress
            loop.call_soon_threadsafe(changed.set)

        final = asyncio.create_task(self._reply(_ANALYZE, request, timeout, report))
        final.add_done_callback(lambda _: changed.set())
        try:
            while await changed.wait() and not final.done():
                changed.clear()
                assert latest is not None
                yield await self._quickly(_ANALYZE.encode, latest.answer)
            yield final.result()
        finally:
            final.cancel()

    async def list_moves(self, request: pb.ListMovesRequest) -> pb.ListMovesResponse:
        check_position_size(request.position)
        return await self._quickly(
            lambda: messages.moves_message(messages.read_position(request.position))
        )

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
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Reply:
        """Answer from a recent reply, or else from what the solver knows, or else by a search."""
        options = request.options
        end = time.monotonic() + self._limits.seconds_for(options, timeout)
        key = _key(method, request)
        if (remembered := self._recent.get(key)) is not None:
            return method.reply_type.FromString(remembered)

        def ask(position: Position, **how: Any) -> Answer:
            return method.ask(
                self._solver, position, komi=options.komi, outcome_only=options.outcome_only, **how
            )

        def look_up() -> Answer:
            return ask(messages.read_position(request.position), time_limit=0)

        def search(position: Position, stop: threading.Event) -> Answer:
            seconds = max(end - time.monotonic(), 0)
            return ask(position, time_limit=seconds, stop=stop, on_progress=on_progress)

        check_question(request.position, options)
        answer = await self._quickly(look_up)
        if answer.timed_out and (patience := end - time.monotonic()) > 0:
            searched = await self._slots.run(partial(search, answer.position), patience)
            # Other searches may have proven something while this one waited in vain.
            answer = searched or await self._quickly(look_up)
        if not answer.timed_out:
            free = await self._quickly(method.encode, replace(answer, nodes=0, seconds=0.0))
            self._recent.add(key, free.SerializeToString())
        return await self._quickly(method.encode, answer)

    async def _quickly(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.wrap_future(self._quick_threads.submit(work, *arguments))


def _key(method: _Method[Any], request: Request) -> bytes:
    """All that a finished reply depends on, which the time limit is not."""
    options = request.options
    question = f"{method.reply_type.__name__} {options.komi} {options.outcome_only} "
    return question.encode() + request.position.SerializeToString()
