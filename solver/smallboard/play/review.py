"""Reviews a game: what each move cost, and which one lost it."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from smallboard.answer import Answer, Outcome, Value
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.position import Position, check_position
from smallboard.games.record import replay
from smallboard.play.adviser import UNSET, Adviser, Unset, seconds_each
from smallboard.play.margins import Margins
from smallboard.solver import Solver


@dataclass(frozen=True, kw_only=True)
class ReviewedMove:
    """A move, and its cost: the points that the mover gave away by not playing the best."""

    number: int
    """Counted from 1, over the moves of both sides."""
    position: Position
    """The position that the move was played in."""
    move: Move
    before: Value
    """The value of `position`."""
    after: Value
    """The value of the position that the move led to, which is the next move's `before`."""
    better_move: Move | None
    """Proven to be better if `cost_lower` is above zero, and otherwise only estimated to be."""
    cost_lower: int
    cost_upper: int
    cost_estimate: float | None
    """A guess between the proven `cost_lower` and `cost_upper`; None when they meet."""

    @property
    def cost(self) -> int | None:
        """The cost, if it is proven."""
        return self.cost_lower if self.cost_lower == self.cost_upper else None


@dataclass(frozen=True, kw_only=True)
class Review:
    """A game's moves, each with its cost."""

    moves: list[ReviewedMove]
    end: Answer
    """The value of the last position, which is the result if the game is over."""
    losing_move: ReviewedMove | None
    """The move that threw away the loser's last draw or win. None if none was found."""
    losing_move_proven: bool
    """False if `losing_move` rests on an estimate anywhere, or is None."""
    biggest_mistake: ReviewedMove | None = None
    """Either side's costliest move, by estimate where need be. None if no move has a cost."""


def review_game(
    start: Position,
    moves: str | Iterable[Move | str],
    *,
    solver: Adviser | None = None,
    time_limit: float | Unset | None = UNSET,
    node_limit: int | None = None,
    komi: float | None = None,
    stop: threading.Event | None = None,
    on_position: Callable[[Answer], object] | None = None,
) -> Review:
    """Review the `moves` played from `start`. The game need not be over.

    Args:
        time_limit: The seconds to spend on each position; None proves every cost. It is 1 by
            default, unless there is a `node_limit`.
        node_limit: About how many nodes to spend on each position.
        komi: Points given to White. Changes who lost, and by which move, but never a cost.
            By default it is the one that the record states, or else 0.
        stop: Set this from any thread to finish the review without more searching.
        on_position: Called with the answer for each position, the last first.
    """
    seconds = seconds_each(time_limit, node_limit)
    reviewer = Reviewer(start, moves, solver or Solver(), komi, node_limit)
    while reviewer.unsearched:
        answer = reviewer.search_next(0 if stop and stop.is_set() else seconds, stop)
        if on_position:
            on_position(answer)
    return reviewer.review()


class Reviewer:
    """Searches a game's positions one at a time, and can give the whole review at any point."""

    def __init__(
        self,
        start: Position,
        moves: str | Iterable[Move | str],
        solver: Adviser,
        komi: float | None,
        node_limit: int | None = None,
    ) -> None:
        check_position(start)
        record = replay(start, moves)
        self._positions, self._moves = record.positions, record.moves
        self._forced = [len(position.moves()) == 1 for position in self._positions[:-1]]
        self._solver = solver
        self._komi = record.komi_unless(komi)
        self._node_limit = node_limit
        self._answers: dict[int, Answer] = {}
        self.unsearched = len(self._positions)
        """How many positions, counted from the start, are still to be searched."""

    @property
    def needs_search(self) -> bool:
        """False if the glance that `review` gave the next position has settled it."""
        glance = self._answers.get(self.unsearched - 1)
        return glance is None or glance.timed_out

    def search_next(self, time_limit: float | None, stop: threading.Event | None = None) -> Answer:
        """Goes backwards, so that each search finds the proof of the move played in the table."""
        answer = self.ask(self.unsearched - 1, time_limit, stop)
        self.unsearched -= 1
        return answer

    def review(self) -> Review:
        """The positions that are still to be searched are judged at a glance."""
        answers = [
            self._answers.get(ply) or self.ask(ply, 0) for ply in range(len(self._positions))
        ]
        turns = list(map(_Ply, self._moves, self._forced, answers))
        values = _reconciled(turns, answers[-1], self._komi)
        moves = list(map(_reviewed, range(1, len(values)), turns, values, values[1:]))
        end = replace(answers[-1], **vars(values[-1]))
        losing_move, proven = _losing_move(moves, end, self._komi)
        return Review(
            moves=moves,
            end=end,
            losing_move=losing_move,
            losing_move_proven=proven,
            biggest_mistake=max(filter(_likely_cost, moves), key=_likely_cost, default=None),
        )

    def ask(self, ply: int, seconds: float | None, stop: threading.Event | None = None) -> Answer:
        """Search one position, and keep the answer in place of any earlier one."""
        self._answers[ply] = self._solver.solve(
            self._positions[ply],
            time_limit=seconds,
            node_limit=self._node_limit,
            komi=self._komi,
            line=False,
            stop=stop,
        )
        return self._answers[ply]


class _Ply(NamedTuple):
    """A move, and what the solver said of the position that it was played in."""

    move: Move
    is_forced: bool
    answer: Answer

    @property
    def side(self) -> Side:
        return self.answer.position.to_move

    @property
    def is_advised(self) -> bool:
        return self.move == self.answer.best_move

    @property
    def secured(self) -> int:
        """The margin that the solver's move is proven to reach."""
        assert self.answer.secured is not None, "a move was played, so the game was not over"
        return self.side.sign * self.answer.secured


def _reconciled(turns: list[_Ply], end: Value, komi: float) -> list[Value]:
    """One value for each position, such that a score changes only by what a move costs."""
    values = [*(turn.answer for turn in turns), end]
    plies = list(enumerate(turns))

    def seen(ply: int, side: Side) -> tuple[Margins, Margins]:
        return Margins.of(values[ply], side), Margins.of(values[ply + 1], side)

    # A position is worth at least what any move gives, and no more if the move is forced.
    for ply, turn in reversed(plies):
        before, after = seen(ply, turn.side)
        upper = min(before.upper, after.upper) if turn.is_forced else before.upper
        before = Margins(max(before.lower, after.lower), upper, before.guess)
        values[ply] = before.value(turn.side, komi)

    # No move gives more than the position is worth, and the solver's move gives what it secures.
    for ply, turn in plies:
        before, after = seen(ply, turn.side)
        lower = before.lower if turn.is_forced else turn.secured if turn.is_advised else after.lower
        after = Margins(max(after.lower, lower), min(after.upper, before.upper), after.guess)
        values[ply + 1] = after.value(turn.side, komi)

    # The later search saw further, so its estimate stands for the move played.
    for ply, turn in reversed(plies):
        before, after = seen(ply, turn.side)
        guess = after.guess if turn.is_advised else max(before.guess, after.guess)
        values[ply] = before._replace(guess=guess).value(turn.side, komi)
    return values


def _reviewed(number: int, turn: _Ply, before: Value, after: Value) -> ReviewedMove:
    best, played = Margins.of(before, turn.side), Margins.of(after, turn.side)
    # A cost is proven only as far as the solver's move is proven to be better.
    lower = max(0, turn.secured - played.upper)
    upper = 0 if turn.is_forced else best.upper - played.lower
    guess = round(best.guess - played.guess, 1) + 0.0
    return ReviewedMove(
        number=number,
        position=turn.answer.position,
        move=turn.move,
        before=before,
        after=after,
        better_move=turn.answer.best_move if guess and not turn.is_advised else None,
        cost_lower=lower,
        cost_upper=upper,
        cost_estimate=None if lower == upper else guess,
    )


def _likely_cost(move: ReviewedMove) -> float:
    return move.cost_lower if move.cost_estimate is None else move.cost_estimate


def _losing_move(
    moves: list[ReviewedMove], end: Value, komi: float
) -> tuple[ReviewedMove | None, bool]:
    """The loser's last move in a position that was not yet lost, and whether that is proven."""
    loser = next((side for side in Side if _seems_lost(end, side, komi)), None)
    if loser is None:
        return None, False
    lost = Outcome(loser.opponent.value)
    lost_since = end.outcome is lost
    for move in reversed(moves):
        lost_since &= move.after.outcome is lost
        if not _seems_lost(move.before, loser, komi):
            by_better_move = Margins.of(move.after, loser).upper + move.cost_lower
            return move, lost_since and by_better_move >= loser.sign * komi
    return None, False


def _seems_lost(value: Value, side: Side, komi: float) -> bool:
    return round(Margins.of(value, side).guess) < side.sign * komi
