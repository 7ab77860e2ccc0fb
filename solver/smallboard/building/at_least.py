"""One null-window test, in a session that lasts for many."""

from collections.abc import Callable

from smallboard.answer import Answer, Progress
from smallboard.games.position import Position
from smallboard.proof.deadline import Deadline
from smallboard.solving.full.search import FullSearch
from smallboard.solving.full.session import Session
from smallboard.solving.request import Request


def prove_at_least(
    session: Session,
    position: Position,
    score: int,
    on_progress: Callable[[Progress], None] | None = None,
) -> Answer:
    """An answer with ``lower >= score`` or ``upper < score``."""
    request = Request.at_least(position, score)._replace(wants_bounds=False)
    answer = FullSearch(session, request, Deadline(), on_progress).run()
    if answer.lower < score <= answer.upper:
        raise RuntimeError(f"the test of {position!r} for at least {score} came back undecided")
    return answer
