"""Finds each answer by the cheapest means that will do, within the time allowed."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Generic

from smallboard import Answer, Progress, TableError
from smallboard.tables.formats.cache import sized_cache
from smallboard_service.server import priority
from smallboard_service.server.calls import charge
from smallboard_service.server.errors import too_busy
from smallboard_service.server.fair_queue import Workers
from smallboard_service.server.limits import WIDEST_MARGIN, Limits, Seconds, latest_start, margin
from smallboard_service.server.questions import EvaluateQuestion, Question, ReplyT
from smallboard_service.server.slots import SearchSlots, queue_is_full

_LINE_SECONDS = 0.02
_BACKLOG_OF_AN_OVERLOAD = 12
# The search that is tried without a slot, as (up to this many empty cells, this much work). An
# endgame gets a millisecond, which is what a slot would cost. Earlier positions get enough to
# recall a proof from the transposition table. On the largest boards even that is slow.
_WORK_TO_RECALL = 100
_CHEAP_WORK = ((20, 2000), (36, _WORK_TO_RECALL))


@dataclass(frozen=True)
class _Answered(Generic[ReplyT]):
    answer: Answer
    reply: ReplyT
    repeat: bytes | None
    """What to reply to the same question later, if that may be the same."""

    @staticmethod
    def of(question: Question[ReplyT], answer: Answer) -> "_Answered[ReplyT]":
        repeat = None
        if question.is_repeatable and not answer.timed_out:
            repeat = question.reply(replace(answer, nodes=0, seconds=0.0)).SerializeToString()
        return _Answered(answer, question.reply(answer), repeat)


class Answerer:
    """Belongs to one event loop, which it holds up for a millisecond or so at a time."""

    def __init__(self, limits: Limits) -> None:
        self.slots = SearchSlots(limits.max_searches, limits.max_waiting)
        self._limits = limits
        self._recent = sized_cache(limits.recent_bytes)
        self.workers = Workers("quick")
        # For the look-ups of requests that will have to queue. At full pace they would slow the
        # loop, and new calls would expire before it took them in.
        self._slow_workers = Workers("slow", rest=2)

    async def reply(
        self,
        question: Question[ReplyT],
        timeout: float | None,
        on_report: Callable[[ReplyT], None] = lambda _: None,
    ) -> ReplyT:
        """From a recent reply, or else from what the solver knows, or else by a search."""
        seconds = self._limits.seconds_for(question.options, timeout, question.is_a_move)
        if not question.may_search:
            seconds = Seconds(0)
        key = question.key
        if question.is_repeatable and (remembered := self._recent.get(key)) is not None:
            charge("recent")
            return question.reply_type.FromString(remembered[0])
        with blaming_the_server():
            if question.is_light and (answer := _cheaply(question, seconds)):
                charge(answer.source, answer.nodes)
                return question.reply(answer)
            result = await self._on_threads(question, seconds, timeout, on_report)
        if result.repeat is not None:
            with suppress(ValueError):  # it is too big to keep
                self._recent[key] = result.repeat, len(key) + len(result.repeat)
        return result.reply

    async def _on_threads(
        self,
        question: Question[ReplyT],
        seconds: Seconds,
        timeout: float | None,
        on_report: Callable[[ReplyT], None],
    ) -> _Answered[ReplyT]:
        now = time.monotonic()
        end = now + seconds.most
        result: _Answered[ReplyT] | None = None
        nodes, searched = 0, 0.0  # of the turns in a slot that have ended

        def in_all(answer: Answer) -> _Answered[ReplyT]:
            return _Answered.of(question, replace(answer, seconds=searched + answer.seconds))

        def on_progress(progress: Progress) -> None:
            nonlocal result
            result = in_all(progress.answer)
            on_report(result.reply)

        def ask(until: float, stop: threading.Event | None = None) -> _Answered[ReplyT]:
            left = max(until - time.monotonic(), 0)
            soft = None if seconds.soft is None else max(now + seconds.soft - time.monotonic(), 0)
            answer = question.ask(
                nodes, time_limit=left, soft_time_limit=soft, stop=stop, on_progress=on_progress
            )
            return in_all(answer)

        is_busy = seconds.usual > 0 and self.slots.all_busy

        def unless_it_must_queue() -> _Answered[ReplyT] | None:
            if not question.is_light:
                if answer := _cheaply(question, seconds):
                    return _Answered.of(question, answer)
                if is_busy and _must_search(question):
                    return None
            return ask(now)

        async def look_up() -> _Answered[ReplyT]:
            latest = latest_start(timeout)
            must_queue = is_busy and question.is_light and _must_search(question)
            if not must_queue and (known := await self.workers.run(unless_it_must_queue, latest)):
                return known
            if self._slow_workers.backlog >= _BACKLOG_OF_AN_OVERLOAD:
                priority.leave_searches_only_idle_time()
            if self.slots.would_refuse:
                raise queue_is_full()
            return await self._slow_workers.run(lambda: ask(now), latest)

        def search(stop: threading.Event) -> _Answered[ReplyT]:
            nonlocal result, nodes, searched
            result = ask(end, stop)
            nodes, searched = result.answer.nodes, result.answer.seconds
            return result

        # A queue means a loaded server, whose replies are slow to leave.
        wait_until = end if timeout is None else min(end, now + timeout - WIDEST_MARGIN)
        # However slow the work proves, the caller gets what there is before it gives up.
        backstop = None if timeout is None else timeout - 0.8 * margin(timeout)
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(backstop):
                    result = await look_up()
                    if result.answer.timed_out and time.monotonic() < end:
                        if _lacks_only_its_line(question, result.answer) and self.slots.all_busy:
                            result = await self.workers.run(
                                lambda: ask(time.monotonic() + _LINE_SECONDS)
                            )
                        else:
                            latest = min(wait_until, now + _patience(seconds, result.answer))
                            await self.slots.run(search, latest, lambda it: it.answer.timed_out)
            if result is None:
                raise too_busy()
            timed_out = seconds.usual > 0 and result.answer.timed_out
        except asyncio.CancelledError:
            if result is not None:  # the search has cost at least what it last reported
                charge(None, result.answer.nodes)
            raise
        charge(result.answer.source, result.answer.nodes, timed_out)
        return result


@contextmanager
def blaming_the_server() -> Iterator[None]:
    """A damaged table is an InputError to the library, but is no fault of the caller's."""
    try:
        yield
    except TableError as error:
        raise RuntimeError(str(error)) from error


def _cheaply(question: Question[ReplyT], seconds: Seconds) -> Answer | None:
    return question.ask_cheaply(_cheap_work(question) if seconds.usual else 0)


def _must_search(question: Question[ReplyT]) -> bool:
    """A guess at a tenth of the cost of the full look-up, by which a busy server decides."""
    return not question.knows_outcome(min(_cheap_work(question), _WORK_TO_RECALL))


def _cheap_work(question: Question[ReplyT]) -> int:
    position = question.position
    empty_cells = position.size.area - len(position.black) - len(position.white)
    return next((work for most, work in _CHEAP_WORK if empty_cells <= most), 0)


def _patience(seconds: Seconds, known: Answer) -> float:
    """How long to queue. Under a soft limit, that depends on the move that is already known."""
    if seconds.soft is None or not known.is_secured:
        return seconds.most
    return 0.0 if known.outcome.value == known.position.to_move.value else seconds.usual


def _lacks_only_its_line(question: Question[ReplyT], answer: Answer) -> bool:
    """If so, it does not queue for the sake of the line."""
    return isinstance(question, EvaluateQuestion) and answer.score is not None and answer.is_secured
