"""Both games for OpenSpiel, and the solver as a bot. Importing this package registers the games."""

from smallboard.errors import needing_extra

with needing_extra("openspiel", "smallboard.openspiel"):
    from smallboard.openspiel.bot import SolverBot
    from smallboard.openspiel.games import SpielGame, SpielState

__all__ = ["SolverBot", "SpielGame", "SpielState"]
