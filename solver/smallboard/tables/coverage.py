"""Which positions a table holds."""

import shlex
from dataclasses import dataclass
from enum import StrEnum
from functools import reduce

from smallboard.errors import OptionError
from smallboard.games.grid import Side, Size
from smallboard.games.position import Game, Position
from smallboard.options import check_whole


class TableKind(StrEnum):
    """Which positions a table is meant to hold."""

    COMPLETE = "complete"
    """Every reachable position."""
    BOOK = "book"
    """Early positions, whatever either side has played."""
    STRATEGY = "strategy"
    """One side's move in each early position, against every reply."""

    @classmethod
    def of(cls, plies: int | None, strategy: Side | None) -> "TableKind":
        return cls.COMPLETE if plies is None else cls.BOOK if strategy is None else cls.STRATEGY


@dataclass(frozen=True)
class Coverage:
    """Every reachable position; or those within `plies` moves, with one move for `strategy`, and
    the `costliest` of those beyond. It starts from the position after `moves`.
    """

    game: Game
    size: Size
    plies: int | None = None
    strategy: Side | None = None
    costliest: int = 0
    moves: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_whole("plies", 0 if self.plies is None else self.plies, 0)
        check_whole("costliest", self.costliest, 0)
        if self.plies is None and (self.strategy or self.costliest or self.moves):
            raise OptionError("a book or a strategy needs a depth: add --plies N or --costliest N")

    @property
    def start(self) -> Position:
        return reduce(Position.play, self.moves, self.game.position(str(self.size)))

    def command(self, time_limit: float | None = None) -> str:
        """The command that builds such a table, but for its output."""
        flags = {
            **self.game.options,
            "moves": shlex.quote(" ".join(self.moves)) if self.moves else None,
            "plies": self.plies,
            "costliest": self.costliest or None,
            "strategy": self.strategy,
            "time": time_limit,
        }
        given = "".join(f" --{name} {value}" for name, value in flags.items() if value is not None)
        return f"smallboard table build {self.game.name} {self.size}{given}"
