"""The searches of a build: cheap tries side by side, one to a thread, and costly tests on all."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from typing import TypeVar

from smallboard.answer import Answer, Progress
from smallboard.engine.search.alphabeta import Search
from smallboard.games.position import Position
from smallboard.proof.coordinator import TooCostlyError
from smallboard.proof.deadline import Deadline, TimeUp
from smallboard.proof.graph import Node
from smallboard.solving.full.search import FullSearch
from smallboard.solving.full.session import Session
from smallboard.solving.request import Request

ItemT = TypeVar("ItemT", bound=Hashable)
ResultT = TypeVar("ResultT")

# Beyond this much work, the proof graph's better order of moves pays for itself.
WORK_OF_A_TRY = 400_000
_WORK_OF_A_GLANCE = 500


def try_test(search: Search, node: Node, target: int) -> int:
    """As `Search.test`, within a try. If the test is costly, that ends the try."""
    if (bound := search.test(node, target, min(_WORK_OF_A_GLANCE, WORK_OF_A_TRY))) is not None:
        return bound
    # A move that a shortcut proves at once, such as a mirror's, may come late in the order.
    if child := search.securing_child(node, target):
        return -try_test(search, child, 1 - target)
    if (bound := search.test(node, target, WORK_OF_A_TRY)) is None:
        raise TooCostlyError
    return bound


def try_each(
    session: Session,
    items: Iterable[ItemT],
    attempt: Callable[[Search, ItemT], ResultT],
    stop: threading.Event | None = None,
) -> dict[ItemT, ResultT]:
    """The results for those items that are cheap. No search is running when it returns."""
    threads, waiting, results = session.threads, deque(items), dict[ItemT, ResultT]()

    def work(search: Search) -> None:
        while not search.stopped:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            with suppress(TooCostlyError):
                results[item] = attempt(search, item)

    deadline = Deadline(stop=stop)
    deadline.check()
    threads.run(work, min(threads.count, len(waiting)), deadline)
    return results


def prove_at_least(
    session: Session,
    position: Position,
    score: int,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
) -> Answer:
    """An answer with ``lower >= score`` or ``upper < score``. Raises TimeUp at `stop`."""
    request = Request.at_least(position, score)._replace(wants_bounds=False)
    answer = FullSearch(session, request, deadline := Deadline(stop=stop), on_progress).run()
    if deadline.is_stopped:
        raise TimeUp
    if answer.lower < score <= answer.upper:
        raise RuntimeError(f"the test of {position!r} for at least {score} came back undecided")
    return answer
