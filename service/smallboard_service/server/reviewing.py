"""Runs the reviews of games, a position at a time."""

import threading
import time
from collections.abc import AsyncGenerator
from functools import partial
from operator import attrgetter

from smallboard import Answer, Solver
from smallboard.play.review import Reviewer
from smallboard_service.server.answering import blaming_the_server
from smallboard_service.server.calls import charge
from smallboard_service.server.fair_queue import Workers
from smallboard_service.server.limits import Limits, check_question, latest_start, node_limit_of
from smallboard_service.server.slots import SearchSlots
from smallboard_service.v1 import solver_pb2 as pb
from smallboard_service.wire import encoding, messages

_REPORT_SECONDS = 0.25
_GLANCING_SECONDS = 0.02


class Reviews:
    """Each position takes its own turn in the queue, so that a long game holds up no one."""

    def __init__(self, solver: Solver, limits: Limits, slots: SearchSlots) -> None:
        self._solver = solver
        self._limits = limits
        self._slots = slots
        # Apart from those for look-ups, as merely reading a long game can take a third of a second.
        self._workers = Workers("review")

    async def run(
        self, request: pb.ReviewRequest, timeout: float | None
    ) -> AsyncGenerator[pb.ReviewResponse]:
        check_question(request.position, request.options)
        seconds_each = self._limits.seconds_to_review(request.options)
        end = time.monotonic() + self._limits.most_seconds(timeout)
        latest = latest_start(timeout)

        def begin() -> Reviewer:
            start, moves = messages.read_game(request.position)
            options = request.options
            return Reviewer(start, moves, self._solver, options.komi, node_limit_of(options))

        def report() -> pb.ReviewResponse:
            return encoding.review_message(reviewer.review(), reviewer.unsearched)

        with blaming_the_server():
            reviewer, next_report = await self._workers.run(begin, latest), 0.0
            unseen = list(range(reviewer.unsearched))
            while unseen:
                await self._workers.run(partial(_glance, reviewer, unseen), latest)
            while reviewer.unsearched and time.monotonic() < end and not self._slots.halted:
                if time.monotonic() >= next_report:
                    yield await self._workers.run(report)
                    next_report = time.monotonic() + _REPORT_SECONDS
                # What the last positions leave of their shares goes to the earlier, harder ones.
                share = (end - time.monotonic()) / reviewer.unsearched
                await self._search_next(reviewer, min(seconds_each, share))
            yield await self._workers.run(report)

    async def _search_next(self, reviewer: Reviewer, seconds: float) -> None:
        end, ply, nodes = time.monotonic() + seconds, reviewer.unsearched - 1, 0

        def search(stop: threading.Event) -> Answer:
            nonlocal nodes
            answer = reviewer.ask(ply, max(end - time.monotonic(), 0), stop)
            nodes += answer.nodes
            return answer

        answer = None
        if seconds > 0 and reviewer.needs_search:
            answer = await self._slots.run(search, end, attrgetter("timed_out"))
        answer = answer or await self._workers.run(partial(reviewer.ask, ply, 0))
        reviewer.unsearched = ply
        charge(answer.source, nodes, seconds > 0 and answer.timed_out)


def _glance(reviewer: Reviewer, plies: list[int]) -> None:
    """Take a few of these positions off the list, and judge them with no search."""
    end = time.monotonic() + _GLANCING_SECONDS
    reviewer.ask(plies.pop(), 0)
    while plies and time.monotonic() < end:
        reviewer.ask(plies.pop(), 0)
