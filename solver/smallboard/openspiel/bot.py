"""The solver as an OpenSpiel bot."""

import pyspiel

from smallboard.errors import PositionError
from smallboard.openspiel.games import SpielState
from smallboard.play.adviser import UNSET, Unset
from smallboard.play.opponent import Opponent
from smallboard.solver import Solver


class SolverBot(pyspiel.Bot):
    """Plays either side as an `Opponent` would, with this `solver` and these limits on each move.

    With no limit it plays perfectly, on boards small enough to solve.
    """

    def __init__(
        self,
        solver: Solver | None = None,
        *,
        time_limit: float | Unset | None = UNSET,
        node_limit: int | None = None,
    ) -> None:
        super().__init__()
        self._opponent = Opponent(solver=solver, time_limit=time_limit, node_limit=node_limit)

    def step(self, state: SpielState) -> int:
        if not isinstance(state, SpielState):
            raise PositionError("the solver plays only smallboard_wong and smallboard_ganymede")
        return state._situation.actions.numbers[self._opponent.choose(state.position)]

    def provides_policy(self) -> bool:
        return True

    def get_policy(self, state: SpielState) -> list[tuple[int, float]]:
        return self.step_with_policy(state)[0]

    def step_with_policy(self, state: SpielState) -> tuple[list[tuple[int, float]], int]:
        chosen = self.step(state)
        return [(action, float(action == chosen)) for action in state.legal_actions()], chosen

    def restart(self) -> None:
        """The bot keeps nothing of a game."""

    def restart_at(self, state: SpielState) -> None:
        """The bot keeps nothing of a game."""
