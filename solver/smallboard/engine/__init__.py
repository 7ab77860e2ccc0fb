"""The compiled engine. Positions reach it only through `Game.node`, so they have been checked."""

from pathlib import Path

from smallboard.engine.core.game import Game
from smallboard.engine.core.stack import Stack
from smallboard.engine.ganymede.rules import Ganymede
from smallboard.engine.networks.network import WEIGHTS, cpu_path
from smallboard.engine.wong.rules import Wong
from smallboard.errors import OptionError, quoted
from smallboard.games.position import Position

__all__ = ["cpu_path", "game_for", "is_plainly_too_big", "perft"]

_GAMES: dict[str, type[Game]] = {"wong": Wong, "ganymede": Ganymede}
_BOARDS_WITH_THEIR_OWN_NETWORKS = {"wong-7x7"}
_LEAST_SIDE_TOO_BIG = {"wong": 7, "ganymede": 6}  # narrower boards are within reach
_DEEPER_THAN_ANY_GAME = 1000


def game_for(position: Position, weights: Path | None = None) -> Game:
    """A new engine game with the position's rules and size, and the networks in a folder."""
    if weights is None:
        board = f"{position.game.name}-{position.size}"
        weights = WEIGHTS / board if board in _BOARDS_WITH_THEIR_OWN_NETWORKS else WEIGHTS
    return _GAMES[position.game.name](position.game, position.size, weights)


def is_plainly_too_big(position: Position) -> bool:
    """Whether an exact score would take far longer than anyone would wait.

    The cost follows the cells still contested, and on a board three quarters empty that is most.
    """
    area = position.size.area
    if min(position.size) < _LEAST_SIDE_TOO_BIG[position.game.name] or position.is_over:
        return False
    empty = area - len(position.black) - len(position.white)
    return empty >= 45 and 4 * empty >= 3 * area


def perft(position: Position, depth: int) -> int:
    """The number of move sequences of exactly `depth` moves."""
    if type(depth) is not int or depth < 0:
        raise OptionError(f"depth must be a whole number from 0, not {quoted(depth)}")
    game = game_for(position)
    return Stack(game).perft(game.node(position), min(depth, _DEEPER_THAN_ANY_GAME))
