"""Runs the reviews of games, a position at a time."""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from smallboard import Answer, Solver
from smallboard.play.review import Reviewer
from smallboard_service import encoding, messages
from smallboard_service.answering import blaming_the_server
from smallboard_service.calls import charge
from smallboard_service.limits import Limits, check_question, node_limit_of
from smallboard_service.slots import SearchSlots
from smallboard_service.v1 import solver_pb2 as pb

T = TypeVar("T")

_REPORT_SECONDS = 0.25


class Reviews:
    """Each position takes its own turn in the queue, so that a long game holds up no one."""

    def __init__(self, solver: Solver, limits: Limits, slots: SearchSlots) -> None:
        self._solver = solver
        self._limits = limits
        self._slots = slots
        # Apart from those for look-ups, as merely glancing at a long game can take a second.
        self._threads = ThreadPoolExecutor(2, thread_name_prefix="review")

    async def run(
        self, request: pb.ReviewRequest, timeout: float | None
    ) -> AsyncGenerator[pb.ReviewResponse]:
        check_question(request.position, request.options)
        seconds_each = self._limits.seconds_to_review(request.options)
        end = time.monotonic() + self._limits.most_seconds(timeout)

        def begin() -> Reviewer:
            start, moves = messages.read_game(request.position)
            options = request.options
            return Reviewer(start, moves, self._solver, options.komi, node_limit_of(options))

        def report() -> pb.ReviewResponse:
            return encoding.review_message(reviewer.review(), reviewer.unsearched)

        with blaming_the_server():
            reviewer, next_report = await self._on_a_thread(begin), 0.0
            while reviewer.unsearched and time.monotonic() < end and not self._slots.halted:
                if time.monotonic() >= next_report:
                    yield await self._on_a_thread(report)
                    next_report = time.monotonic() + _REPORT_SECONDS
                # What the last positions leave of their shares goes to the earlier, harder ones.
                share = (end - time.monotonic()) / reviewer.unsearched
                await self._search_next(reviewer, min(seconds_each, share))
            yield await self._on_a_thread(report)

    async def _search_next(self, reviewer: Reviewer, seconds: float) -> None:
        end = time.monotonic() + seconds

        def search(stop: threading.Event) -> Answer:
            return reviewer.search_next(max(end - time.monotonic(), 0), stop)

        answer = None
        if seconds > 0 and reviewer.needs_search:
            answer = await self._slots.run(search, end)
        answer = answer or await self._on_a_thread(lambda: reviewer.search_next(0))
        charge(answer.source, answer.nodes, seconds > 0 and answer.timed_out)

    async def _on_a_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._threads.submit(work))
