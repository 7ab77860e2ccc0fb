"""One null-window test, in a session that lasts for many."""

from collections.abc import Callable

from smallboard.analysis.query import Query, Question
from smallboard.analysis.session import Session
from smallboard.answer import Answer, Progress
from smallboard.games.position import Position
from smallboard.proof.deadline import Deadline


def prove_at_least(
    session: Session,
    position: Position,
    score: int,
    on_progress: Callable[[Progress], None] | None = None,
) -> Answer:
    """As `Solver.solve_at_least`. If the session has a certificate, the answer is a claim of it."""
    question = Question.at_least(position, score, on_progress)._replace(wants_bounds=False)
    query = Query(session, question, Deadline())
    return session.claimed(query.solve(line=False))
