"""An opponent for a person, at a chosen strength."""

import random

from smallboard.errors import MoveError, OptionError, quoted
from smallboard.games.move import PASS, Move
from smallboard.games.position import Position, check_position
from smallboard.options import check_time_limit
from smallboard.solver import Solver

STRONGEST = 5

# These strengths draw so many moves at random, and pick the worst or the best at a glance.
_CASUAL = {1: (min, 3), 2: (max, 1), 3: (max, 2)}


class Opponent:
    """Chooses moves at a `strength` from 1, which is worse than random, to 5, the solver's best.

    Only strength 5 searches, with `solver`, for up to `time_limit` seconds a move. At the others,
    a move depends on the position and the `seed` alone.
    """

    def __init__(
        self,
        strength: int = STRONGEST,
        *,
        seed: int | None = None,
        solver: Solver | None = None,
        time_limit: float | None = 1.0,
    ) -> None:
        if type(strength) is not int or not 1 <= strength <= STRONGEST:
            raise OptionError(
                f"strength must be a whole number from 1 to {STRONGEST}, not {quoted(strength)}"
            )
        check_time_limit(time_limit)
        self._strength = strength
        self._seed = random.getrandbits(64) if seed is None else seed
        self._solver = solver or Solver()
        self._time_limit = time_limit

    def choose(self, position: Position) -> Move:
        """A move in `position`. Raises MoveError if the game is over."""
        check_position(position)
        if position.is_over:
            raise MoveError("the game is over: there is no move to choose")
        if self._strength == STRONGEST:
            return _best_move(self._solver, position, self._time_limit)
        # A new solver with no tables, as one that remembered a proof would play perfectly.
        glancing = Solver(threads=1, memory="1K", tables=[])
        if self._strength not in _CASUAL:
            return _best_move(glancing, position, time_limit=0)

        def margin(move: Move) -> float:
            value = glancing.solve(position.play(move), time_limit=0, line=False)
            return position.to_move.sign * (
                value.lower if value.estimate is None else value.estimate
            )

        pick, count = _CASUAL[self._strength]
        placements = [move for move in position.moves() if move != PASS] or [PASS]
        noticed = random.Random(f"{self._seed} {position}").choices(placements, k=count)
        return pick(noticed, key=margin)


def _best_move(solver: Solver, position: Position, time_limit: float | None) -> Move:
    move = solver.solve(position, time_limit=time_limit, line=False).best_move
    assert move is not None, "an unfinished game has a move"
    return move
