"""Tries many positions side by side, one to a thread: most of a table's are too cheap to share."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import wait
from contextlib import suppress
from typing import TypeVar

from smallboard.engine.search.alphabeta import Search
from smallboard.proof.coordinator import TooCostlyError
from smallboard.proof.graph import Node
from smallboard.solving.full.session import Session

Item = TypeVar("Item", bound=Hashable)
Result = TypeVar("Result")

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
    session: Session, items: Iterable[Item], attempt: Callable[[Search, Item], Result]
) -> dict[Item, Result]:
    """The results for those items that are cheap. No search is running when it returns."""
    threads, waiting, results = session.threads, deque(items), dict[Item, Result]()

    def work(search: Search) -> None:
        while not search.stopped:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            with suppress(TooCostlyError):
                results[item] = attempt(search, item)

    futures = [threads.start(work) for _ in range(min(threads.count, len(waiting)))]
    try:
        wait(futures)
    finally:
        for future in futures:
            threads.stop(future)
        for future in futures:
            threads.collect(future)
    return results
