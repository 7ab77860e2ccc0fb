"""One null-window test, in a session that lasts for many."""

from collections.abc import Callable

from smallboard.answer import Answer, Progress
from smallboard.games.position import Position
from smallboard.proof.deadline import Deadline
from smallboard.solving.query import Query, Question
from smallboard.solving.session import Session


def prove_at_least(
    session: Session,
    position: Position,
    score: int,
    on_progress: Callable[[Progress], None] | None = None,
) -> Answer:
    """An answer with ``lower >= score`` or ``upper < score``."""
    question = Question.at_least(position, score, on_progress)._replace(wants_bounds=False)
    answer = Query(session, question, Deadline()).solve(line=False)
    if answer.lower < score <= answer.upper:
        raise RuntimeError(f"the test of {position!r} for at least {score} came back undecided")
    return answer
