"""An opponent for a person, at a chosen strength."""

import random

from smallboard.answer import Analysis, Answer, Outcome
from smallboard.errors import MoveError, OptionError, quoted
from smallboard.games.move import PASS, Move
from smallboard.games.position import Position, check_position
from smallboard.options import check_komi, check_whole
from smallboard.play.adviser import UNSET, Adviser, Unset, move_limits
from smallboard.play.margins import Margins
from smallboard.solver import Solver

STRONGEST = 5

# These strengths draw so many moves at random, and pick the worst or the best at a glance.
_CASUAL = {1: (min, 3), 2: (max, 1), 3: (max, 2)}


class Opponent:
    """Chooses moves at a `strength` from 1, which is worse than random, to 5, the solver's best.

    Only strength 5 searches, with `solver`, for up to `time_limit` seconds (None for no limit) and
    `node_limit` nodes a move. Given neither, it takes a second, or longer if it must to secure
    what the tables claim. At the other strengths, a move depends on the position and the `seed`.

    With `slack`, strength 5 draws by the `seed` among the moves that cost at most that many
    points. It judges them by estimate until the outcome, after `komi`, is proven.
    """

    def __init__(
        self,
        strength: int = STRONGEST,
        *,
        slack: int | None = None,
        seed: int | None = None,
        komi: float = 0.0,
        solver: Adviser | None = None,
        time_limit: float | Unset | None = UNSET,
        node_limit: int | None = None,
    ) -> None:
        check_whole("strength", strength, 1, STRONGEST)
        if slack is not None and (type(slack) is not int or slack < 0):
            raise OptionError(f"slack must be a whole number, 0 or more, not {quoted(slack)}")
        if slack and strength != STRONGEST:
            raise OptionError(f"slack is for strength {STRONGEST}, not strength {strength}")
        check_komi(komi)
        self._limits = move_limits(time_limit, node_limit)
        self._strength = strength
        self._slack = slack
        self._seed = random.getrandbits(64) if seed is None else seed
        self._komi = komi
        self._solver = solver or Solver()

    def choose(self, position: Position) -> Move:
        """A move in `position`. Raises MoveError if the game is over."""
        check_position(position)
        if position.is_over:
            raise MoveError("the game is over: there is no move to choose")
        if self._strength < STRONGEST:
            return self._choose_at_a_glance(position)
        solver, limits, komi = self._solver, self._limits, self._komi
        if self._slack is None:
            return _best_move(solver.solve(position, komi=komi, line=False, **limits))
        return self.choose_from(solver.analyze(position, komi=komi, **limits))

    def choose_from(self, answer: Answer) -> Move:
        """As `choose`, for a caller that has made the search. Slack needs an `Analysis`."""
        if self._strength < STRONGEST:
            return self._choose_at_a_glance(answer.position)
        if self._slack is None:
            return _best_move(answer)
        assert isinstance(answer, Analysis)
        return self._dice(answer.position).choice(moves_within(answer, self._slack))

    def _choose_at_a_glance(self, position: Position) -> Move:
        # A new solver with no tables, as one that remembered a proof would play perfectly.
        glancing = Solver(threads=1, memory="1K", tables=[])
        if self._strength not in _CASUAL:
            return _best_move(glancing.solve(position, time_limit=0, line=False))

        def margin(move: Move) -> float:
            value = glancing.solve(position.play(move), time_limit=0, line=False)
            return Margins.of(value, position.to_move).guess

        pick, count = _CASUAL[self._strength]
        placements = [move for move in position.moves() if move != PASS] or [PASS]
        return pick(self._dice(position).choices(placements, k=count), key=margin)

    def _dice(self, position: Position) -> random.Random:
        return random.Random(f"{self._seed} {position}")


def moves_within(analysis: Analysis, slack: int) -> list[Move]:
    """The moves that cost at most `slack` points, as far as is known, in the notation's order."""
    side = analysis.position.to_move
    moves = {value.move: Margins.of(value, side) for value in analysis.moves}
    if analysis.outcome is not Outcome.UNKNOWN and analysis.is_secured:
        secured = max(margins.lower for margins in moves.values())
        moves = {move: each for move, each in moves.items() if secured - each.lower <= slack}
    best = max(margins.guess for margins in moves.values())
    return sorted((m for m, each in moves.items() if round(best - each.guess, 1) <= slack), key=str)


def _best_move(answer: Answer) -> Move:
    assert answer.best_move is not None, "an unfinished game has a move"
    return answer.best_move
