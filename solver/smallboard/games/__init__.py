"""The rules and the notation, in plain Python."""

from smallboard.errors import OptionError, quoted
from smallboard.games.ganymede import Ganymede
from smallboard.games.position import GAMES, Game
from smallboard.games.wong import Wong

__all__ = ["GAMES", "OPTION_NAMES", "game_named"]

GAMES.update({game.name: game for game in (Wong, Ganymede)})
OPTION_NAMES = tuple(dict.fromkeys(name for game in GAMES.values() for name in game().options))


def game_named(name: str, **options: int | str | None) -> Game:
    """The game called `name`, with those of `options` that are not None."""
    if name not in GAMES:
        raise OptionError(f"unknown game {quoted(name)}: choose {' or '.join(GAMES)}")
    game = GAMES[name]
    given = {option: value for option, value in options.items() if value is not None}
    for option in given:
        if option not in game().options:
            raise OptionError(f"{option} is not an option of {game.title}: leave it out")
    return game(**given)
