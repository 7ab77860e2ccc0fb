"""Reviews a game: what each move cost, and which one lost it."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from smallboard.answer import Answer, Outcome, Value, outcome_of
from smallboard.errors import MoveError
from smallboard.games.grid import Side
from smallboard.games.move import Move
from smallboard.games.notation import read_move, read_moves
from smallboard.games.position import Position, check_position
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
    """The value of the position that the move led to."""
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


def review_game(
    start: Position,
    moves: str | Iterable[Move | str],
    *,
    solver: Solver | None = None,
    time_limit: float | None = 1.0,
    komi: float = 0.0,
    stop: threading.Event | None = None,
    on_position: Callable[[Answer], object] | None = None,
) -> Review:
    """Review the `moves` played from `start`. The game need not be over.

    Args:
        time_limit: The seconds to spend on each position; None proves every cost.
        komi: Points given to White. Changes who lost, and by which move, but never a cost.
        stop: Set this from any thread to finish the review without more searching.
        on_position: Called with the answer for each position, the last first.
    """
    positions, played = _replay(start, moves)
    solver = solver or Solver()
    answers: list[Answer] = []
    # Backwards, so that each search finds the proof of the move played in the solver's table.
    for position in reversed(positions):
        answer = solver.solve(position, time_limit=time_limit, komi=komi, line=False, stop=stop)
        answers.insert(0, answer)
        if on_position:
            on_position(answer)
    reviewed = [
        _reviewed(number, move, answers[number - 1], answers[number], komi)
        for number, move in enumerate(played, start=1)
    ]
    losing_move, proven = _losing_move(reviewed, answers[-1], komi)
    return Review(
        moves=reviewed, end=answers[-1], losing_move=losing_move, losing_move_proven=proven
    )


def _replay(
    start: Position, moves: str | Iterable[Move | str]
) -> tuple[list[Position], list[Move]]:
    check_position(start)
    if isinstance(moves, str):
        moves = read_moves(moves, slides=start.game._has_slides)
    positions, played = [start], []
    for number, move in enumerate(moves, start=1):
        try:
            positions.append(positions[-1].play(move))
        except MoveError as error:
            raise MoveError(f"move {number}: {error}") from None
        played.append(read_move(str(move)))
    return positions, played


def _reviewed(number: int, move: Move, before: Answer, after: Answer, komi: float) -> ReviewedMove:
    position, side = before.position, before.position.to_move
    assert before.best_move is not None, "a move was played, so the game was not over"
    best_lower, best_upper, best_guess = _margins(before, side)
    lower, upper, guess = _margins(after, side)

    # Each search knows something of the other's position. No move gives more than the position is
    # worth, the position is worth what any move gives, and the solver's move secures its bound.
    forced = len(position.moves()) == 1
    agrees = position.play(before.best_move) == after.position
    upper = min(upper, best_upper)
    if agrees:
        lower = max(lower, best_lower)
    best_lower = max(best_lower, lower)
    if forced:
        best_upper = upper

    guess = _clamped(guess, lower, upper)
    cost_lower, cost_upper = (0, 0) if forced else (max(0, best_lower - upper), best_upper - lower)
    best_guess = guess if agrees else _clamped(best_guess, max(best_lower, guess), best_upper)
    cost_guess = round(_clamped(best_guess - guess, cost_lower, cost_upper), 1)
    return ReviewedMove(
        number=number,
        position=position,
        move=move,
        before=_value(side, best_lower, best_upper, best_guess, komi),
        after=_value(side, lower, upper, guess, komi),
        better_move=before.best_move if cost_guess > 0 else None,
        cost_lower=cost_lower,
        cost_upper=cost_upper,
        cost_estimate=None if cost_lower == cost_upper else cost_guess,
    )


def _losing_move(
    moves: list[ReviewedMove], end: Answer, komi: float
) -> tuple[ReviewedMove | None, bool]:
    """The loser's last error in a position that was not yet lost, and whether that is proven."""
    loser = next((side for side in Side if _seems_lost(end, side, komi)), None)
    if loser is None:
        return None, False
    lost = Outcome(loser.opponent.value)
    lost_since = end.outcome is lost
    for move in reversed([move for move in moves if move.position.to_move is loser]):
        if _is_safe(move.after, loser, komi):
            break
        lost_since &= move.after.outcome is lost
        if move.better_move is not None and not _seems_lost(move.before, loser, komi):
            return move, lost_since and _is_safe(move.before, loser, komi)
        lost_since &= move.before.outcome is lost
    return None, False


def _is_safe(value: Value, side: Side, komi: float) -> bool:
    """Whether `side` is proven to have a draw or better."""
    return _margins(value, side)[0] >= side.sign * komi


def _seems_lost(value: Value, side: Side, komi: float) -> bool:
    return round(_margins(value, side)[2]) < side.sign * komi


def _margins(value: Value, side: Side) -> tuple[int, int, float]:
    """The lower bound, the upper bound and the likeliest score, all as `side` sees them."""
    lower, upper = sorted((side.sign * value.lower, side.sign * value.upper))
    return lower, upper, lower if value.estimate is None else side.sign * value.estimate


def _value(side: Side, lower: int, upper: int, guess: float, komi: float) -> Value:
    lower, upper = sorted((side.sign * lower, side.sign * upper))
    estimate = None if lower == upper else round(side.sign * guess, 1) + 0.0
    outcome = outcome_of(lower, upper, komi)
    return Value(lower=lower, upper=upper, outcome=outcome, estimate=estimate)


def _clamped(value: float, lower: float, upper: float) -> float:
    return float(min(max(value, lower), upper))
