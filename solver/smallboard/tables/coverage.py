"""Which positions a table holds."""

from dataclasses import dataclass

from smallboard.errors import OptionError, quoted
from smallboard.games.grid import Side, Size
from smallboard.games.position import Game, Position


@dataclass(frozen=True)
class Coverage:
    """Every reachable position; or those within `plies` moves, with one move for `strategy`."""

    game: Game
    size: Size
    plies: int | None = None
    strategy: Side | None = None

    def __post_init__(self) -> None:
        if self.plies is not None and (type(self.plies) is not int or self.plies < 0):
            raise OptionError(f"plies must be a whole number from 0, not {quoted(self.plies)}")
        if self.strategy is not None and self.plies is None:
            raise OptionError("a strategy needs a depth: add --plies N")

    @property
    def start(self) -> Position:
        return self.game.position(str(self.size))

    def ends_before(self, stones: int) -> bool:
        """Whether a position with this many stones is certain not to be held."""
        return self.plies is not None and stones > self.plies

    def command(self, time_limit: float | None = None) -> str:
        """The command that builds such a table, but for its output."""
        flags = {
            **self.game.options,
            "plies": self.plies,
            "strategy": self.strategy,
            "time": time_limit,
        }
        given = "".join(f" --{name} {value}" for name, value in flags.items() if value is not None)
        return f"smallboard table build {self.game.name} {self.size}{given}"
